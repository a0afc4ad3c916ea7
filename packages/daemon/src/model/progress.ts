/** Work that can count what it has done says so here. */
export interface Reporting {
  progress?(done: number, total?: number): void
}
