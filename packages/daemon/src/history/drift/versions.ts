import type { Snapshot, WorktreeState } from '../../model/snapshot.ts'
import { LINK_MODE, modeInGit, SUBMODULE_MODE } from '../../system/git/modes.ts'
import type { Git } from '../../system/git/run.ts'
import { differingTrees, readTree, type Tree } from './trees.ts'

/** A file as one snapshot has it. Modes are git's. */
export type FileVersion =
  | { kind: 'committed'; mode: number; oid: string }
  /** Without a hash, the snapshot had no room for the bytes. */
  | { kind: 'working'; mode: number; size: number; hash?: string }

/** A path that may differ. A side is missing where there was no file. */
export interface Pair {
  path: string
  before?: FileVersion
  after?: FileVersion
}

/** A path that could not be compared, or without one, a limit on the whole comparison. */
export interface Unknown {
  path: string | null
  reason: string
}

/** Without a reason, a limit on the whole comparison has given it. */
type Version = FileVersion | { kind: 'unknown'; reason?: string } | undefined

const REASONS = {
  repository: 'a submodule or nested repository, which is not entered',
  ignored: 'ignored by git',
  special: 'not a regular file',
  secret: 'a file of secrets, which did not travel',
  unreadable: 'could not be read',
}

/** The paths whose working files may differ. `lost` are the commits that the repository no longer has. */
export async function pairsOf(
  git: Git,
  from: Snapshot,
  to: Snapshot,
  lost: readonly string[],
): Promise<{ pairs: Pair[]; unknown: Unknown[] }> {
  const [before, after] = await committedFiles(git, from, to, lost)
  const paths = new Set([...from.changes, ...to.changes].map(({ path }) => path))
  for (const path of [...before.moved, ...after.moved]) paths.add(path)

  const [versionBefore, versionAfter] = [versionsIn(from, before.tree), versionsIn(to, after.tree)]
  const pairs: Pair[] = []
  const unknown = unlistedFolders(from, to)
  for (const path of [...paths].sort()) {
    const [before, after] = [versionBefore(path), versionAfter(path)]
    if (before?.kind !== 'unknown' && after?.kind !== 'unknown') {
      if (!isIdentical(before, after)) pairs.push({ path, before, after })
      continue
    }
    const [reason] = [before, after].flatMap((side) => (side?.kind === 'unknown' && side.reason) || [])
    if (reason) unknown.push({ path, reason })
  }
  return { pairs, unknown }
}

interface Committed {
  /** Missing when the commit is lost. */
  tree: Tree | undefined
  /** The paths that it has and the other commit has differently, or not at all. */
  moved: string[]
}

/** As much of each HEAD as the comparison needs, which is nothing while the same paths are dirty on the same commit. */
async function committedFiles(
  git: Git,
  from: Snapshot,
  to: Snapshot,
  lost: readonly string[],
): Promise<[Committed, Committed]> {
  const [before, after] = lost.length > 0 ? [] : await differingTrees(git, from.head, to.head)

  async function side({ head, changes }: Snapshot, other: Snapshot, differing: Tree = new Map()): Promise<Committed> {
    if (head && lost.includes(head)) return { tree: undefined, moved: [] }
    const dirty = new Set(changes.map(({ path }) => path))
    const wanted = other.changes
      .filter(({ path, inHead }) => (inHead || lost.length > 0) && !dirty.has(path) && !differing.has(path))
      .map(({ path }) => path)
    return { tree: new Map([...differing, ...(await readTree(git, head, wanted))]), moved: [...differing.keys()] }
  }

  return Promise.all([side(from, to, before), side(to, from, after)])
}

function versionsIn({ changes, unlisted }: Snapshot, tree: Tree | undefined): (path: string) => Version {
  const dirty = new Map(changes.map(({ path, worktree }) => [path, worktree]))
  return (path) => {
    const worktree = dirty.get(path)
    if (worktree) return workingVersion(worktree)
    const entry = tree?.get(path)
    if (entry) return { kind: 'committed', ...entry }
    return !tree || unlisted.some(({ folder }) => path.startsWith(folder)) ? { kind: 'unknown' } : undefined
  }
}

function workingVersion(worktree: WorktreeState): Version {
  if (worktree.kind === 'absent') return undefined
  if (worktree.kind === 'repository') return { kind: 'unknown', reason: REASONS.repository }
  if (worktree.kind === 'unknown') return { kind: 'unknown', reason: REASONS[worktree.reason] }
  const mode = worktree.kind === 'symlink' ? LINK_MODE : modeInGit(worktree.mode)
  const { content } = worktree
  if ('omitted' in content && content.omitted === 'secret') return { kind: 'unknown', reason: REASONS.secret }
  return { kind: 'working', mode, size: content.size, hash: 'hash' in content ? content.hash : undefined }
}

function isIdentical(before: FileVersion | undefined, after: FileVersion | undefined): boolean {
  if (!before || !after) return before === after
  return before.mode === after.mode && idOf(before) !== undefined && idOf(before) === idOf(after)
}

function idOf(version: FileVersion): string | undefined {
  return version.kind === 'committed' ? version.oid : version.hash
}

export function blobOf(version: FileVersion | undefined): string | undefined {
  return version?.kind === 'committed' && version.mode !== SUBMODULE_MODE ? version.oid : undefined
}

function unlistedFolders(from: Snapshot, to: Snapshot): Unknown[] {
  const folders = new Set([...from.unlisted, ...to.unlisted].map(({ folder }) => folder))
  return [...folders].map((folder) => ({ path: folder || './', reason: 'its untracked files were not all listed' }))
}
