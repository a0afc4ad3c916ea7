import { oneLine } from '../../model/text.ts'
import type { Drift, Moves } from './compare.ts'
import { nameOfChange, type ShownChange, shownChanges } from './shown.ts'

const COMMITS_NAMED = 5
const FILES_NAMED = 10
const NAME_LENGTH = 120
const CHANGES: Record<ShownChange['change'], string> = {
  modified: 'Modified',
  added: 'Added',
  deleted: 'Deleted',
  renamed: 'Renamed',
}

/** Whether anything is known to differ. What could not be compared does not count. */
export function hasDrifted(drift: Drift): boolean {
  const hasMoved = ({ branch, head }: Moves): boolean => branch.from !== branch.to || head.from !== head.to
  return drift.changed.length > 0 || (drift.repositories ?? [drift]).some(hasMoved)
}

/** How the branch and HEAD have moved, apart from new commits. */
export function describeMoves(drift: Drift): string[] {
  if (!drift.repositories) return movesOf(drift)
  return drift.repositories.flatMap((each) =>
    movesOf(each).map((line) => `${oneLine(each.path, NAME_LENGTH)}: ${line}`),
  )
}

function movesOf({ branch, head, commitCount, droppedCount }: Moves): string[] {
  const name = (branch: string | null): string => (branch === null ? 'a detached HEAD' : oneLine(branch, NAME_LENGTH))
  const short = (id: string | null): string => id?.slice(0, 7) ?? 'no commit'
  const lines: string[] = []
  if (branch.from !== branch.to) lines.push(`The branch changed from ${name(branch.from)} to ${name(branch.to)}.`)
  const moved = `HEAD moved from ${short(head.from)} to ${short(head.to)}`
  if (droppedCount > 0) lines.push(`${moved}, whose history lacks ${droppedCount} of the earlier commits.`)
  else if (head.from !== head.to && commitCount === 0) lines.push(`${moved}.`)
  return lines
}

/** A few plain lines for the next agent, or none if the tree is as it was. */
export function describeDrift(drift: Drift): string[] {
  if (!hasDrifted(drift)) return []
  const { commits, commitCount, changed, unknown } = drift
  const subjects = commits.map(({ id, subject }) => `${id.slice(0, 7)} ${subject}`)
  const shown = shownChanges(changed)
  const files = Object.entries(CHANGES).flatMap(([kind, label]) => {
    const paths = shown.filter(({ change }) => change === kind).map(nameOfChange)
    return listed(`${label} since`, paths, FILES_NAMED)
  })
  const uncompared = unknown.flatMap(({ path }) => path ?? [])
  return [
    ...describeMoves(drift),
    ...listed('Commits since', subjects, COMMITS_NAMED, commitCount),
    ...files,
    ...listed('Not compared', uncompared, FILES_NAMED),
    ...unknown.flatMap(({ path, reason }) => (path === null ? reason : [])),
  ]
}

function listed(label: string, names: readonly string[], most: number, total = names.length): string[] {
  const shown = names.slice(0, most).map((name) => oneLine(name, NAME_LENGTH))
  const more = total > shown.length ? ` and ${total - shown.length} more` : ''
  return total > 0 ? [`${label}: ${shown.join(', ')}${more}`] : []
}
