/** The same in every agent: `input` leaves out what was read from or written to the cache, and `output` includes reasoning. */
export interface Tokens {
  input: number
  output: number
  cacheRead: number
  cacheWrite: number
}

export function sumOf({ input, output, cacheRead, cacheWrite }: Tokens): number {
  return input + output + cacheRead + cacheWrite
}
