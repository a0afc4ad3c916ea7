import { hashOf } from '../../model/hash.ts'
import type { Content, Omission } from '../../model/snapshot.ts'
import type { HashCache, Hashed } from './hash-cache.ts'
import { blobIdOf, blobSizes, lfsPointer, readBlobs, type SizedBlob } from './objects.ts'
import type { Git } from './run.ts'
import { type FoundFile, hashFound, readFound } from './worktree-file.ts'

/** Up to this size, reading a file is cheaper than starting git. */
const SMALL_FILE_BYTES = 256 * 1024

/** Where a snapshot's bytes go. Hashes are SHA-256. */
export interface BlobStore {
  has(hash: string): boolean
  put(bytes: Buffer): Promise<string>
}

export interface Keeping {
  blobs: BlobStore
  cache: HashCache
}

/** Most staged blobs are the working file over again. Once one is known to be, git need not be asked for it. */
export async function recogniseStaged(file: FoundFile, oid: string, { cache }: Keeping): Promise<void> {
  if (file.size > SMALL_FILE_BYTES || cache.get(oid)) return
  const bytes = await readFound(file, SMALL_FILE_BYTES)
  if (bytes && blobIdOf(bytes, oid) === oid) cache.set(oid, { size: bytes.length, hash: hashOf(bytes) })
}

/** The sizes of git's blobs. Git is asked only about those that have not been read before. */
export async function sizesOf(git: Git, oids: readonly string[], { cache }: Keeping): Promise<Map<string, number>> {
  const unique = [...new Set(oids)]
  const sizes = await blobSizes(
    git,
    unique.filter((oid) => !cache.get(oid)),
  )
  for (const oid of unique) {
    const known = cache.get(oid)
    if (known) sizes.set(oid, known.size)
  }
  return sizes
}

/** Copies blobs out of git, which may collect them once they are unstaged. */
export async function keepStaged(
  git: Git,
  wanted: readonly SizedBlob[],
  { blobs, cache }: Keeping,
): Promise<Map<string, Hashed>> {
  const kept = new Map<string, Hashed>()
  for (const { oid } of wanted) {
    const known = cache.get(oid)
    if (known && blobs.has(known.hash)) kept.set(oid, known)
  }
  for await (const [oid, bytes] of readBlobs(
    git,
    wanted.filter(({ oid }) => !kept.has(oid)),
  )) {
    const content = { size: bytes.length, hash: await blobs.put(bytes) }
    cache.set(oid, content)
    kept.set(oid, content)
  }
  return kept
}

/**
 * With filters off, git takes an LFS file for modified as soon as its timestamps move. Its pointer follows from its
 * hash and size, so git-lfs is not needed to tell that the index already has it.
 */
function isInLfs({ hash, size }: Hashed, indexedOid: string | undefined): boolean {
  return indexedOid !== undefined && blobIdOf(lfsPointer(hash, size), indexedOid) === indexedOid
}

/** Stores a working file. It gives nothing if `indexedOid` is the LFS pointer to these very bytes. */
export async function keepFile(
  file: FoundFile,
  indexedOid: string | undefined,
  maxBytes: number,
  { blobs, cache }: Keeping,
): Promise<Content | undefined> {
  const known = file.version ? cache.get(file.version) : undefined
  if (known && isInLfs(known, indexedOid)) return undefined
  if (known && blobs.has(known.hash)) return known

  const bytes = await readFound(file, maxBytes)
  if (!bytes) return { size: file.size, omitted: 'unreadable' }
  const content = { size: bytes.length, hash: hashOf(bytes) }
  if (file.version) cache.set(file.version, content)
  if (isInLfs(content, indexedOid)) return undefined
  await blobs.put(bytes)
  return content
}

/** Like `keepFile`, for a file that there is no room for. It is read only if `indexed` is as long as its pointer. */
export async function omitFile(
  file: FoundFile,
  indexed: SizedBlob | undefined,
  omitted: Omission,
  { cache }: Keeping,
): Promise<Content | undefined> {
  if (indexed?.size === lfsPointer('0'.repeat(64), file.size).length) {
    const content = (file.version && cache.get(file.version)) || (await hashFound(file))
    if (content && file.version) cache.set(file.version, content)
    if (content && isInLfs(content, indexed.oid)) return undefined
  }
  return { size: file.size, omitted }
}
