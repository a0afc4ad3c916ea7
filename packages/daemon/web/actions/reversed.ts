import type { Line } from '../text/patch.ts'

const OPPOSITES = { added: 'removed', removed: 'added', same: 'same', note: 'note' } as const

/** The same diff from its end to its start, with what is removed still ahead of what replaces it. */
export function reversed(lines: readonly Line[]): Line[] {
  const result: Line[][] = []
  let waiting: Line[] = []
  let last: Line['kind'] = 'note'
  for (const { kind, text, before, after } of lines) {
    // "\ No newline at end of file" goes with the line above it.
    if (kind !== 'note' || !text.startsWith('\\')) last = kind
    const turned = kind === 'note' ? text.replace(/^@@ -(\S+) \+(\S+)/, '@@ -$2 +$1') : text
    const line = { kind: OPPOSITES[kind], text: turned, before: after, after: before }
    if (last === 'removed') waiting.push(line)
    else if (last === 'added') result.push([line])
    else {
      result.push(waiting, [line])
      waiting = []
    }
  }
  return [...result, waiting].flat()
}
