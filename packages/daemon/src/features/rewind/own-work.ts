import { isDeepStrictEqual } from 'node:util'
import { type ChangedPath, omissionsOf, type Snapshot } from '../../model/snapshot.ts'
import { refusal } from '../../system/git/refusal.ts'
import { hasSecretName } from '../../system/redact/secret-names.ts'
import type { Moment } from './moment.ts'
import type { Plan } from './plan.ts'

const PATHS_SHOWN = 10
const NOT_ENTERED = ['repository', 'unknown']

/** Gives snapshots whose uncommitted work is saved, and which the checkpoint's work has taken over from. */
export type Superseded = () => Iterable<Snapshot>

type Part = 'index' | 'worktree'

/**
 * The target with what must stay as it is here: files that it knows nothing of, or only names. Where it only names a
 * file that is clean here, the committed one is checked out.
 */
export function sparingOwnFiles(present: Moment, target: Moment, superseded: Superseded): Moment {
  const changes = new Map(target.changes)
  for (const { path } of unsentFiles(target.snapshot)) changes.delete(path)
  const untouched = present.snapshot.changes.filter(
    ({ path }) => !changes.has(path) && isDeepStrictEqual(present.committed.get(path), target.committed.get(path)),
  )
  const own = untouched.filter((change) => target.changes.has(change.path) || staysPut(change))
  for (const change of unmatched(own, 'worktree', superseded)) changes.set(change.path, change)
  return { ...target, changes }
}

/** An untracked file, as with `git switch`, and a file of secrets, whose changes never travel. */
function staysPut({ path, inHead, index }: ChangedPath): boolean {
  return (!inHead && index.kind === 'unchanged') || hasSecretName(path)
}

/** Refuses a plan that replaces uncommitted work, unless that is superseded. Gives the warnings for one that may go ahead. */
export function protectOwnWork({ present, files, restaged }: Plan, target: Snapshot, superseded: Superseded): string[] {
  const changesAt = (paths: readonly string[]): ChangedPath[] =>
    paths.flatMap((path) => present.changes.get(path) ?? [])
  const replaced = changesAt(files.steps.map(({ path }) => path))
  const unstaged = changesAt(restaged).filter(({ index }) => index.kind !== 'unchanged')
  const lost = [...unmatched(replaced, 'worktree', superseded), ...unmatched(unstaged, 'index', superseded)]
  if (lost.length > 0) {
    throw refusal(
      `${present.snapshot.root} has uncommitted work of its own: ${named(lost.map(({ path }) => JSON.stringify(path)))}.`,
      'Put it aside with `git stash --include-untracked`, or use --worktree PATH in place of --apply.',
    )
  }
  const unsent = unsentFiles(target).map(({ path, reason }) => `${path} (${reason})`)
  return [
    replaced.length + unstaged.length > 0 &&
      'The uncommitted work that this replaces was sent or applied earlier, and has not changed here since.',
    unsent.length > 0 && `Their changes did not come with the session, so copy these yourself: ${named(unsent)}.`,
    ...target.unlisted.map(({ folder }) => `Untracked files in ${folder || './'} were too many to save.`),
  ].filter((warning) => typeof warning === 'string')
}

function unsentFiles(snapshot: Snapshot): ReturnType<typeof omissionsOf> {
  const changes = snapshot.changes.filter(({ worktree }) => !NOT_ENTERED.includes(worktree.kind))
  return omissionsOf({ ...snapshot, changes })
}

/** The changes whose file, or whose index entry, none of the snapshots holds. */
function unmatched(changes: readonly ChangedPath[], part: Part, superseded: Superseded): ChangedPath[] {
  const left = new Map(changes.map((change) => [change.path, change]))
  if (left.size === 0) return []
  for (const snapshot of superseded()) {
    const unsent = new Set(unsentFiles(snapshot).map(({ path }) => path))
    for (const { path, [part]: state } of snapshot.changes) {
      if (!unsent.has(path) && isDeepStrictEqual(state, left.get(path)?.[part])) left.delete(path)
    }
    if (left.size === 0) break
  }
  return [...left.values()]
}

function named(names: readonly string[]): string {
  const all = [...new Set(names)]
  const more = all.length > PATHS_SHOWN ? ` and ${all.length - PATHS_SHOWN} more` : ''
  return all.slice(0, PATHS_SHOWN).join(', ') + more
}
