import { isUtf8 } from 'node:buffer'
import type { Operation } from '@handshake/core/git-operation'

/** The git state of a worktree at one moment. A tracked path that is not among `changes` was as in HEAD. */
export interface Snapshot {
  root: string
  /** Null before the first commit. */
  head: string | null
  /** Null when HEAD is detached. */
  branch: string | null
  operation: Operation | null
  /** Sorted by path. A rename is two changes. */
  changes: ChangedPath[]
  unlisted: UnlistedFolder[]
  /** Where the root is a folder that holds repositories: those that were saved. Every path starts with one of theirs. */
  repositories?: HeldRepository[]
  /** Those of its repositories that git could not read. */
  unread?: { path: string; reason: string }[]
}

export interface HeldRepository extends Pick<Snapshot, 'head' | 'branch' | 'operation'> {
  path: string
}

export interface ChangedPath {
  /** Relative to the root. Use `pathBytes` to reach the file, because a name need not be UTF-8. */
  path: string
  inHead: boolean
  index: IndexState
  worktree: WorktreeState
}

export type IndexState<Entry = IndexEntry> =
  /** Nothing is staged. For a path that HEAD lacks, that means untracked. */
  | { kind: 'unchanged' }
  | { kind: 'deleted' }
  | { kind: 'intent-to-add'; mode: number }
  /** One entry at stage 0. */
  | { kind: 'staged'; entries: Entry[] }
  /** Up to three entries: the base at stage 1, ours at 2 and theirs at 3. */
  | { kind: 'conflicted'; entries: Entry[] }

export interface IndexEntry {
  stage: number
  /** Git's mode, such as 0o100644. */
  mode: number
  /** Git's id of the blob, or of a submodule's commit. */
  oid: string
  /** Null for a submodule. */
  content: Content | null
}

export type WorktreeState =
  | { kind: 'absent' }
  /** `mode` holds the permission bits. The bytes are those on disk, before any conversion by git. */
  | { kind: 'file'; mode: number; content: Content }
  /** The content is the link's target. */
  | { kind: 'symlink'; content: Content }
  /** A submodule or a nested repository. It is not entered. */
  | { kind: 'repository' }
  /** Something is there that was not looked into. `special` is a FIFO, socket or device. */
  | { kind: 'unknown'; reason: 'ignored' | 'special' | 'unreadable' }

/** Bytes in the `blobs` table, or the reason why they are not there. */
export type Content = { size: number; hash: string } | { size: number; omitted: Omission }

export type Omission = 'too-large' | 'too-many-files' | 'snapshot-full' | 'unreadable' | 'secret'

/** A folder below which there were untracked files that the snapshot does not name. */
export interface UnlistedFolder {
  /** Ends in a slash, or is empty for the root. */
  folder: string
  /** Null when they were not counted. */
  files: number | null
}

export interface SnapshotLimits {
  maxFileBytes: number
  maxFiles: number
  maxSnapshotBytes: number
}

function contentsOf({ index, worktree }: ChangedPath): Content[] {
  const staged = 'entries' in index ? index.entries.flatMap(({ content }) => content ?? []) : []
  return 'content' in worktree ? [...staged, worktree.content] : staged
}

export function blobsOf({ changes }: Pick<Snapshot, 'changes'>): Set<string> {
  return new Set(changes.flatMap(contentsOf).flatMap((content) => ('hash' in content ? content.hash : [])))
}

/** A copy of a snapshot with each content, staged or on disk, replaced. */
export function withContents(snapshot: Snapshot, replace: (content: Content, path: string) => Content): Snapshot {
  const changes = snapshot.changes.map((change): ChangedPath => {
    const { path, index, worktree } = change
    const inEntry = (entry: IndexEntry): IndexEntry => ({
      ...entry,
      content: entry.content && replace(entry.content, path),
    })
    return {
      ...change,
      index: 'entries' in index ? { ...index, entries: index.entries.map(inEntry) } : index,
      worktree: 'content' in worktree ? { ...worktree, content: replace(worktree.content, path) } : worktree,
    }
  })
  return { ...snapshot, changes }
}

/** The paths that a snapshot names but cannot put back, with the reason for each. */
export function omissionsOf({ changes, unread = [] }: Snapshot): { path: string; reason: string }[] {
  const files = changes.flatMap((change) => {
    const { path, worktree } = change
    if (worktree.kind === 'repository') return { path, reason: worktree.kind }
    if (worktree.kind === 'unknown') return { path, reason: worktree.reason }
    const omitted = contentsOf(change).find((content) => 'omitted' in content)
    return omitted ? { path, reason: omitted.omitted } : []
  })
  return [...unread, ...files]
}

/** A file name as text. In one that is not UTF-8, each high byte becomes a lone surrogate, which JSON keeps. */
export function pathFromBytes(bytes: Buffer): string {
  if (isUtf8(bytes)) return bytes.toString()
  return Array.from(bytes, (byte) => String.fromCharCode(byte < 0x80 ? byte : 0xdc00 + byte)).join('')
}

export function pathBytes(path: string): Buffer {
  // Encoding as Latin-1 keeps the low byte of each unit.
  return Buffer.from(path, path.isWellFormed() ? 'utf8' : 'latin1')
}

export function foldersAbove(path: string): string[] {
  return Array.from(path.matchAll(/\//g), ({ index }) => path.slice(0, index))
}
