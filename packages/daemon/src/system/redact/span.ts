/** Where a secret lies in one text, and what kind it is. */
export interface Span {
  start: number
  end: number
  label: string
  /** What to look for elsewhere, if not just this text. */
  repeats?: string[]
}

/** Secrets, each with its label. */
export type Secrets = ReadonlyMap<string, string>
