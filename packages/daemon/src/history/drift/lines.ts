import { type StructuredPatchHunk, structuredPatch } from 'diff'

/** The search for a shortest diff takes time with the square of this. */
const MAX_EDITS = 2000
const CONTEXT_LINES = 3
/** As far as git looks for a NUL. */
const SNIFFED_BYTES = 8000

export type Hunk = StructuredPatchHunk

export function isBinary(bytes: Buffer): boolean {
  return bytes.subarray(0, SNIFFED_BYTES).includes(0)
}

/** The shortest diff of two texts, or nothing if it is too long to find by the deadline. */
export function shortestHunks(before: string, after: string, deadline: number): Hunk[] | undefined {
  if (before === after) return []
  if (before === '' || after === '') return [replacingHunk(before, after)]
  const timeout = deadline - Date.now()
  if (timeout <= 0) return undefined
  const bounds = { context: CONTEXT_LINES, maxEditLength: MAX_EDITS, timeout }
  return structuredPatch('', '', before, after, '', '', bounds)?.hunks
}

/** Removes every line and adds every line. */
export function replacingHunk(before: string, after: string): Hunk {
  const [removed, added] = [markedLines('-', before), markedLines('+', after)]
  const lines = removed.concat(added)
  return { oldStart: 1, oldLines: countMarked('-', removed), newStart: 1, newLines: countMarked('+', added), lines }
}

function markedLines(mark: string, text: string): string[] {
  const lines = text.split('\n').map((line) => mark + line)
  return lines.at(-1) === mark ? lines.slice(0, -1) : [...lines, '\\ No newline at end of file']
}

export function countMarked(mark: '+' | '-', lines: readonly string[]): number {
  return lines.reduce((count, line) => count + Number(line.startsWith(mark)), 0)
}
