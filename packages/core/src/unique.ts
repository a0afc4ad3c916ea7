/** One item for each value of a field. Of several, the last is kept, in the place of the first. */
export function uniqueBy<T>(field: keyof T, items: readonly T[]): T[] {
  return [...new Map(items.map((item) => [item[field], item])).values()]
}
