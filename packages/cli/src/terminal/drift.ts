import type { Drift, FileChange } from '@handshake/daemon/history/drift/compare'
import { describeMoves } from '@handshake/daemon/history/drift/describe'
import { headerOf } from '@handshake/daemon/history/drift/patch-names'
import { nameOfChange, notesOn, type ShownChange, shownChanges } from '@handshake/daemon/history/drift/shown'
import { clean, cleanLine } from './clean.ts'
import type { Paint, Style, Terminal } from './terminal.ts'
import { count, grouped } from './words.ts'

const LINES_SHOWN = 20

const changeStyles: Record<ShownChange['change'], Style> = {
  added: 'green',
  modified: 'yellow',
  deleted: 'red',
  renamed: 'cyan',
}
const patchStyles: Record<string, Style> = { '+': 'green', '-': 'red', '@': 'cyan', d: 'bold' }

/** What differs and what could not be compared, with at most `most` lines in each list. Empty if there is neither. */
export function renderDrift({ paint }: Pick<Terminal, 'paint'>, drift: Drift, most = LINES_SHOWN): string[] {
  const { commits, commitCount, changed, unknown } = drift
  const section = (heading: string, lines: string[], total = lines.length): string[] =>
    total > 0 ? [heading, ...firstOf(paint, lines, most, total).map((line) => `  ${line}`)] : []
  const subjects = commits.map((commit) => commitLine(paint, commit))
  const files = fileLines(paint, changed)
  return [
    ...describeMoves(drift).map(cleanLine),
    ...section(`${count(commitCount, 'commit')}:`, subjects, commitCount),
    ...section(`${count(files.length, 'file')} changed:`, files),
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

export function fileLines(paint: Paint, changed: readonly FileChange[]): string[] {
  return shownChanges(changed).map((file) => {
    const { change, added, removed, content } = file
    const counts =
      content?.kind === 'symlink' || content?.kind === 'line-endings' ? '' : lineCounts(added ?? 0, removed ?? 0)
    const facts = paint('dim', cleanLine([counts, ...notesOn(file)].filter(Boolean).join('; ')))
    return `${paint(changeStyles[change], change.padEnd('modified'.length))}  ${cleanLine(nameOfChange(file))}  ${facts}`.trimEnd()
  })
}

/** Such as "+3 -1". */
function lineCounts(added: number, removed: number): string {
  return [added && `+${grouped(added)}`, removed && `-${grouped(removed)}`].filter(Boolean).join(' ')
}

/** A patch for a person to read. It may no longer apply, because control characters are taken out. */
export function renderPatch(paint: Paint, patch: string, changed: readonly FileChange[] = []): string {
  const readable = clean(withRenames(patch, changed)).replace(
    /^GIT binary patch\n(?:literal \d+\n[^ ]*?\n\n){2}/gm,
    'Binary files differ\n',
  )
  const painted = (line: string): string => {
    const style = patchStyles[line.charAt(0)]
    return style ? paint(style, line) : line
  }
  return readable.replace(/\n$/, '').split('\n').map(painted).join('\n')
}

/** Puts each rename's own patch in the place of its deletion and its addition. */
function withRenames(patch: string, changed: readonly FileChange[]): string {
  const replacements = new Map<string, string>()
  for (const { path, renamed } of changed)
    if (renamed?.patch) replacements.set(headerOf(renamed.from), '').set(headerOf(path), renamed.patch)
  return patch
    .split(/(?<=\n)(?=diff --git )/)
    .map((part) => replacements.get(part.slice(0, part.indexOf('\n'))) ?? part)
    .join('')
}
