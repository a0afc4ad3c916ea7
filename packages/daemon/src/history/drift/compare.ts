import { setImmediate } from 'node:timers/promises'
import type { Snapshot } from '../../model/snapshot.ts'
import { missingCommits, SHA1_LENGTH } from '../../system/git/objects.ts'
import { type Commits, commitsBetween, NO_COMMITS } from './commits.ts'
import { contentComparer, type Sources } from './contents.ts'
import { differenceOf, type FileChange, hunksOf, isAtHand, type Sides } from './file-change.ts'
import { formatPatch } from './patch.ts'
import { type Candidate, findRenames } from './renames.ts'
import { type Pair, pairsOf, type Unknown } from './versions.ts'

export type { FileChange }

const COUNTING_MS = 500
const PATCHING_MS = 5000
const RENAMES_MS = 500
/** How long one file's diff may hold up the daemon. */
const FILE_MS = 250
const MAX_PATCH_LENGTH = 32 * 1024 * 1024
const SHA1_SAMPLE = '0'.repeat(SHA1_LENGTH)

/** How a worktree differs between two moments. */
export interface Drift extends Commits {
  branch: { from: string | null; to: string | null }
  head: { from: string | null; to: string | null }
  /** Sorted by path. */
  changed: FileChange[]
  unknown: Unknown[]
  /** Takes the earlier files to the later ones, with `git apply`. */
  patch?: string
  /** For a folder of repositories, which has no branch or HEAD of its own. */
  repositories?: (Moves & { path: string })[]
}

export type Moves = Pick<Drift, 'branch' | 'head' | 'commitCount' | 'droppedCount'>

export interface CompareOptions {
  patch?: boolean
  /** Goes before each path in the result. */
  prefix?: string
  /** Whether a file that the later snapshot lacks is there all the same, where git does not look. */
  isHidden?(path: string): Promise<boolean>
}

/** A file that only one side has. */
type Unpaired = Candidate & { file: FileChange }

type Files = Pick<Drift, 'changed' | 'unknown' | 'patch'>

/** Compares the working files of two snapshots. While HEAD and the set of dirty paths are the same, git is not run. */
export async function compareSnapshots(
  sources: Sources,
  from: Snapshot,
  to: Snapshot,
  options: CompareOptions = {},
): Promise<Drift> {
  const { git } = sources
  const lost = await missingCommits(git, basesNeeded(from, to))
  const [commits, { pairs, unknown }] = await Promise.all([
    lost.length > 0 ? NO_COMMITS : commitsBetween(git, from.head, to.head),
    pairsOf(git, from, to, lost),
  ])
  const files = await compareFiles(sources, pairs, to.head ?? from.head ?? SHA1_SAMPLE, options)
  const { prefix = '' } = options
  const prefixed = ({ path, reason }: Unknown): Unknown => ({ path: path && prefix + path, reason })
  return {
    branch: { from: from.branch, to: to.branch },
    head: { from: from.head, to: to.head },
    ...commits,
    ...files,
    unknown: [...lost.map(lostLimit), ...unknown.map(prefixed), ...files.unknown],
  }
}

function basesNeeded(from: Snapshot, to: Snapshot): string[] {
  const tracked = ({ changes }: Snapshot): string =>
    changes.flatMap(({ path, inHead }) => (inHead ? path : [])).join('\0')
  if (from.head === to.head && tracked(from) === tracked(to)) return []
  return [...new Set([from.head, to.head])].filter((head) => head !== null)
}

function lostLimit(commit: string): Unknown {
  const cause = `Commit ${commit.slice(0, 7)} is no longer in the repository`
  return { path: null, reason: `${cause}, so only the files that had uncommitted changes on it were compared.` }
}

async function compareFiles(
  sources: Sources,
  pairs: Pair[],
  sampleId: string,
  options: CompareOptions,
): Promise<Files> {
  const weigh = await contentComparer(sources, pairs)
  const deadline = Date.now() + (options.patch ? PATCHING_MS : COUNTING_MS)
  const changed: FileChange[] = []
  const unknown: Unknown[] = []
  const [deleted, added]: [Unpaired[], Unpaired[]] = [[], []]
  let patch = ''

  for (const pair of pairs) {
    await setImmediate()
    const path = (options.prefix ?? '') + pair.path
    const { verdict, before, after } = weigh(pair)
    if (verdict === 'same') continue
    if (verdict === 'unknown' || (!after && (await options.isHidden?.(pair.path)))) {
      unknown.push({ path, reason: after ? 'its content is past the limits of a snapshot' : 'ignored by git' })
      continue
    }
    const hunks = hunksOf({ before, after }, Math.min(deadline, Date.now() + FILE_MS))
    const change = before ? (after ? 'modified' : 'deleted') : 'added'
    const file: FileChange = { path, change, ...differenceOf({ before, after }, hunks) }
    changed.push(file)
    if (!after) deleted.push({ path, file, side: () => weigh(pair).before })
    if (!before) added.push({ path, file, side: () => weigh(pair).after })

    if (!options.patch) continue
    if (isAtHand(before) && isAtHand(after)) {
      if (patch.length < MAX_PATCH_LENGTH) {
        patch += formatPatch({ path, before, after, hunks }, sampleId)
        continue
      }
      file.cut = true
    }
    unknown.push({ path, reason: 'left out of the patch: too large, in LFS, or a submodule' })
  }

  const renames = await findRenames(deleted, added, Date.now() + RENAMES_MS)
  const renamesDeadline = Math.max(deadline, Date.now() + RENAMES_MS)
  for (const [to, from] of renames) {
    await setImmediate()
    const sides = { before: from.side(), after: to.side() }
    to.file.renamed = renameOf(from.path, to.path, sides, renamesDeadline, options.patch ? sampleId : undefined)
  }
  return options.patch ? { changed, unknown, patch } : { changed, unknown }
}

/** With a patch if there is a `sampleId`. */
function renameOf(
  from: string,
  path: string,
  sides: Sides,
  deadline: number,
  sampleId?: string,
): FileChange['renamed'] {
  const { before, after } = sides
  const hunks = hunksOf(sides, Math.min(deadline, Date.now() + FILE_MS))
  const patch =
    sampleId && isAtHand(before) && isAtHand(after) && formatPatch({ from, path, before, after, hunks }, sampleId)
  return { from, ...differenceOf(sides, hunks), ...(patch && { patch }) }
}
