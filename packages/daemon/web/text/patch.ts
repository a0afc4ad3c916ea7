import { diffLines } from 'diff'

const EDIT_TIMEOUT_MS = 200
const HUNK = /^@@ -(\d+)(?:,\d+)? \+(\d+)/

export interface Line {
  kind: 'added' | 'removed' | 'same' | 'note'
  text: string
  before?: number
  after?: number
}

export interface PatchedFile {
  path: string
  /** Empty for a binary file, or a change of mode alone. */
  lines: Line[]
}

/** The files of a patch in git's format. */
export function filesOf(patch: string): PatchedFile[] {
  return patch
    .split(/(?:^|\n)diff --git /)
    .slice(1)
    .map((section) => {
      const [names = '', ...rest] = section.split('\n')
      const start = rest.findIndex((line) => HUNK.test(line))
      return { path: pathIn(names), lines: start < 0 ? [] : numbered(rest.slice(start)) }
    })
}

/** The header names one path twice, as `a/PATH b/PATH`. Git quotes an unusual one, with its bytes in octal. */
function pathIn(names: string): string {
  const name = names.slice((names.length + 1) / 2)
  if (!name.startsWith('"')) return name.slice(2)
  const bytes = name
    .slice(3, -1)
    .replace(/\\([0-7]{3})/g, (_, octal: string) => String.fromCharCode(Number.parseInt(octal, 8)))
  try {
    return decodeURIComponent(bytes.replace(/[%\x80-\xff]/g, (byte) => `%${byte.charCodeAt(0).toString(16)}`))
  } catch {
    // As `pathFromBytes` names a file that is not UTF-8.
    return bytes.replace(/[\x80-\xff]/g, (byte) => String.fromCharCode(0xdc00 + byte.charCodeAt(0)))
  }
}

function numbered(hunks: string[]): Line[] {
  let before = 0
  let after = 0
  return hunks.filter(Boolean).map((raw) => {
    const hunk = HUNK.exec(raw)
    if (hunk) [before, after] = [Number(hunk[1]), Number(hunk[2])]
    const line = lineOf(raw)
    if (line.kind === 'same' || line.kind === 'removed') line.before = before++
    if (line.kind === 'same' || line.kind === 'added') line.after = after++
    return line
  })
}

export function lineOf(raw: string): Line {
  const kind = raw[0] === '+' ? 'added' : raw[0] === '-' ? 'removed' : raw[0] === ' ' ? 'same' : 'note'
  return { kind, text: kind === 'note' ? raw : raw.slice(1) }
}

/** The replacement of one text by another. */
export function linesOfEdit(before: string, after: string): Line[] {
  const as = (kind: Line['kind'], text: string): Line[] =>
    text
      .replace(/\n$/, '')
      .split('\n')
      .map((line) => ({ kind, text: line }))
  const changes = diffLines(before, after, { timeout: EDIT_TIMEOUT_MS, ignoreNewlineAtEof: true })
  if (!changes) return [...as('removed', before), ...as('added', after)]
  return changes.flatMap(({ added, removed, value }) => as(added ? 'added' : removed ? 'removed' : 'same', value))
}
