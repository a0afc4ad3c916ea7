import { realpathSync } from 'node:fs'
import { userHome } from '@handshake/core/environment'
import { unlessMissing } from '@handshake/core/errors'
import { operationIn } from '@handshake/core/git-operation'
import type { ChangedPath, IndexEntry, IndexState, Omission, Snapshot, SnapshotLimits } from '../../model/snapshot.ts'
import { type Claim, refusals } from './allowance.ts'
import { type Keeping, keepFile, keepStaged, omitFile, recogniseStaged, sizesOf } from './contents.ts'
import { modeInGit, SUBMODULE_MODE } from './modes.ts'
import type { SizedBlob } from './objects.ts'
import { openRepository, type Repository } from './repository.ts'
import type { Git, GitOptions } from './run.ts'
import { type IndexObject, readStatus, type StatusEntry } from './status.ts'
import { lookAt, type Sighting } from './worktree-file.ts'

const PATHS_AT_ONCE = 32
const BYTES_AT_ONCE = 16 * 1024 * 1024
/** With more staged files than this, asking git for them all is the quicker way. */
const MAX_RECOGNISED = 50

export interface SnapshotOptions extends GitOptions, Keeping {
  limits: SnapshotLimits
}

/** A changed path with the size of its working file. */
interface Candidate extends StatusEntry, Claim {
  seen: Sighting
}

/** Takes a snapshot of the worktree that holds a directory, and stores the bytes that it refers to. */
export async function takeSnapshot(directory: string, options: SnapshotOptions): Promise<Snapshot> {
  const repository = await openRepository(directory, options)
  const { root, git } = repository
  // Where the home directory is a repository of dotfiles, its untracked files are all that the user has, keys included.
  const isHome = root === unlessMissing(() => realpathSync(userHome(options.env)))
  const { head, branch, entries, unlisted } = await readStatus(git, isHome ? 0 : options.limits.maxFiles)
  const operation = operationIn(repository.gitFolder)
  const changes = await keepChanges(repository, entries, options)
  return { root, head, branch, operation, changes: changes.sort((a, b) => (a.path < b.path ? -1 : 1)), unlisted }
}

async function keepChanges(
  { root, git }: Repository,
  entries: StatusEntry[],
  options: SnapshotOptions,
): Promise<ChangedPath[]> {
  const candidates = await mapFew(entries, async (entry) => candidateOf(entry, await lookAt(root, entry)))
  const files = candidates.filter(({ seen }) => seen.kind === 'found')
  const staged = await stagedClaims(git, candidates, options)
  const refused = refusals([...files, ...staged.values()], options.limits)

  const pointers = files.filter((file) => refused.has(file)).flatMap((file) => possiblePointer(file) ?? [])
  const pointerSizes = await sizesOf(git, pointers, options)
  const largest = files.reduce((most, file) => (refused.has(file) ? most : Math.max(most, file.size)), 1)
  const worktrees = await mapFew(
    candidates,
    (each) => keepWorktree(each, refused.get(each), pointerSizes, options),
    Math.min(PATHS_AT_ONCE, Math.ceil(BYTES_AT_ONCE / largest)),
  )
  // After the working files, which hold most of these bytes already.
  const granted = [...staged.values()].filter((claim) => !refused.has(claim))
  const kept = await keepStaged(git, granted, options)

  function withContent(object: IndexObject): IndexEntry {
    const claim = staged.get(object)
    if (!claim) return { ...object, content: null }
    const omitted = refused.get(claim)
    const content = omitted ? undefined : kept.get(object.oid)
    return { ...object, content: content ?? { size: claim.size, omitted: omitted ?? 'unreadable' } }
  }

  return candidates.flatMap(({ path, inHead, index }, position) => {
    const worktree = worktrees[position]
    const stored = 'entries' in index ? { ...index, entries: index.entries.map(withContent) } : index
    return worktree ? { path, inHead, index: stored, worktree } : []
  })
}

async function stagedClaims(
  git: Git,
  candidates: Candidate[],
  keeping: Keeping,
): Promise<Map<IndexObject, Claim & SizedBlob>> {
  const staged = candidates.flatMap(({ path, index, seen }) => blobsIn(index).map((object) => ({ path, object, seen })))
  if (staged.length <= MAX_RECOGNISED) {
    await mapFew(staged, async ({ seen, object }) => {
      if (seen.kind === 'found' && object.stage === 0) await recogniseStaged(seen, object.oid, keeping)
    })
  }
  const oids = staged.map(({ object }) => object.oid)
  const sizes = await sizesOf(git, oids, keeping)
  return new Map(
    staged.map(({ path, object }) => [
      object,
      { path, oid: object.oid, size: sizes.get(object.oid) ?? 0, tracked: true },
    ]),
  )
}

function candidateOf(entry: StatusEntry, seen: Sighting): Candidate {
  const tracked = entry.inHead || entry.index.kind !== 'unchanged'
  return { ...entry, seen, tracked, size: seen.kind === 'found' ? seen.size : 0 }
}

function blobsIn(index: IndexState<IndexObject>): IndexObject[] {
  return 'entries' in index ? index.entries.filter(({ mode }) => mode !== SUBMODULE_MODE) : []
}

/** The indexed blob of a file whose content is all that git thinks has changed, and so may be an LFS pointer. */
function possiblePointer({ index, indexed, seen }: Candidate): string | undefined {
  if (index.kind !== 'unchanged' || seen.kind !== 'found' || seen.isLink) return undefined
  return indexed?.mode === modeInGit(seen.mode) ? indexed.oid : undefined
}

/** Nothing for an LFS file that only looks modified. */
async function keepWorktree(
  candidate: Candidate,
  omitted: Omission | undefined,
  pointerSizes: ReadonlyMap<string, number>,
  options: SnapshotOptions,
): Promise<ChangedPath['worktree'] | undefined> {
  const { seen } = candidate
  if (seen.kind !== 'found') return seen
  const oid = possiblePointer(candidate)
  const content = omitted
    ? await omitFile(seen, oid ? { oid, size: pointerSizes.get(oid) ?? 0 } : undefined, omitted, options)
    : await keepFile(seen, oid, options.limits.maxFileBytes, options)
  if (!content) return undefined
  return seen.isLink ? { kind: 'symlink', content } : { kind: 'file', mode: seen.mode, content }
}

/** Works on a few items at a time, which bounds open files and memory. */
async function mapFew<Item, Result>(
  items: Item[],
  work: (item: Item) => Promise<Result>,
  atOnce = PATHS_AT_ONCE,
): Promise<Result[]> {
  const results: Result[] = []
  for (let start = 0; start < items.length; start += atOnce) {
    results.push(...(await Promise.all(items.slice(start, start + atOnce).map(work))))
  }
  return results
}
