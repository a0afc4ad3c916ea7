import type { Drift, FileChange } from '@handshake/daemon/history/drift/compare'
import { describeMoves } from '@handshake/daemon/history/drift/describe'
import { clean, cleanLine } from './clean.ts'
import type { Paint, Style, Terminal } from './terminal.ts'
import { count, grouped } from './words.ts'

const LINES_SHOWN = 20

const changeStyles: Record<FileChange['change'], Style> = { added: 'green', modified: 'yellow', deleted: 'red' }
const patchStyles: Record<string, Style> = { '+': 'green', '-': 'red', '@': 'cyan', d: 'bold' }

/** What differs and what could not be compared, with at most `most` lines in each list. Empty if there is neither. */
export function renderDrift({ paint }: Pick<Terminal, 'paint'>, drift: Drift, most = LINES_SHOWN): string[] {
  const { commits, commitCount, changed, unknown } = drift
  const section = (heading: string, lines: string[], total = lines.length): string[] =>
    total > 0 ? [heading, ...firstOf(paint, lines, most, total).map((line) => `  ${line}`)] : []
  const subjects = commits.map((commit) => commitLine(paint, commit))
  const files = changed.map((file) => fileLine(paint, file))
  return [
    ...describeMoves(drift).map(cleanLine),
    ...section(`${count(commitCount, 'commit')}:`, subjects, commitCount),
    ...section(`${count(changed.length, 'file')} changed:`, files),
    ...section('Not compared:', unknown.map(unknownLine)),
  ]
}

export function unknownLine({ path, reason }: Drift['unknown'][number]): string {
  return cleanLine(path === null ? reason : `${path}: ${reason}`)
}

/** The first lines of a list, and how many more there are. */
export function firstOf(paint: Paint, lines: readonly string[], most: number, total = lines.length): string[] {
  const shown = lines.slice(0, most)
  return total > shown.length ? [...shown, paint('dim', `and ${grouped(total - shown.length)} more`)] : shown
}

export function commitLine(paint: Paint, { id, subject }: Drift['commits'][number]): string {
  return `${paint('cyan', id.slice(0, 7))}  ${cleanLine(subject)}`
}

export function fileLine(paint: Paint, { path, change, added, removed }: FileChange): string {
  const counts = paint('dim', lineCounts(added ?? 0, removed ?? 0))
  return `${paint(changeStyles[change], change.padEnd('modified'.length))}  ${cleanLine(path)}  ${counts}`.trimEnd()
}

/** Such as "+3 -1". */
function lineCounts(added: number, removed: number): string {
  return [added && `+${grouped(added)}`, removed && `-${grouped(removed)}`].filter(Boolean).join(' ')
}

/** A patch for a person to read. It may no longer apply, because control characters are taken out. */
export function renderPatch(paint: Paint, patch: string): string {
  const readable = clean(patch).replace(/^GIT binary patch\n(?:literal \d+\n[^ ]*?\n\n){2}/gm, 'Binary files differ\n')
  const painted = (line: string): string => {
    const style = patchStyles[line.charAt(0)]
    return style ? paint(style, line) : line
  }
  return readable.replace(/\n$/, '').split('\n').map(painted).join('\n')
}
