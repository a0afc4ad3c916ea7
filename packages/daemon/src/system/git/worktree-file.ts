import { createHash } from 'node:crypto'
import { type BigIntStats, constants } from 'node:fs'
import { type FileHandle, lstat, open, readlink, realpath } from 'node:fs/promises'
import { dirname } from 'node:path'
import { codeOf } from '@handshake/core/errors'
import { pathBytes, type WorktreeState } from '../../model/snapshot.ts'
import type { Hashed } from './hash-cache.ts'
import type { StatusEntry } from './status.ts'

/** The coarsest timestamps in use, FAT's, move every two seconds. */
const TIMESTAMP_STEP_MS = 2000

/** A file or symlink that has been seen but not yet read. */
export interface FoundFile {
  kind: 'found'
  location: Buffer
  isLink: boolean
  mode: number
  size: number
  /** Changes whenever the bytes do. Missing while the file is so new that another write could leave its times alone. */
  version: string | undefined
}

export type Sighting = FoundFile | Exclude<WorktreeState, { content: unknown }>

export function locationOf(root: string, path: string): Buffer {
  return Buffer.concat([Buffer.from(root.endsWith('/') ? root : `${root}/`), pathBytes(path)])
}

/** What is at a changed path, without reading it. */
export async function lookAt(root: string, { path, worktree }: StatusEntry): Promise<Sighting> {
  if (worktree === 'absent' || worktree === 'repository') return { kind: worktree }
  if (worktree === 'unreadable') return { kind: 'unknown', reason: 'unreadable' }
  const location = locationOf(root, path)
  const now = Date.now()
  try {
    const stats = await lstat(location, { bigint: true })
    if (stats.isDirectory()) return { kind: 'absent' }
    if (worktree === 'unseen') {
      return (await isBehindLink(root, path)) ? { kind: 'absent' } : { kind: 'unknown', reason: 'ignored' }
    }
    if (!stats.isFile() && !stats.isSymbolicLink()) return { kind: 'unknown', reason: 'special' }
    const [mode, size] = [Number(stats.mode) & 0o777, Number(stats.size)]
    return { kind: 'found', location, isLink: stats.isSymbolicLink(), mode, size, version: versionOf(stats, now) }
  } catch (error) {
    const missing = ['ENOENT', 'ENOTDIR', 'ELOOP'].includes(codeOf(error) ?? '')
    return missing ? { kind: 'absent' } : { kind: 'unknown', reason: 'unreadable' }
  }
}

async function isBehindLink(root: string, path: string): Promise<boolean> {
  if (!path.includes('/')) return false
  const folder = locationOf(root, dirname(path))
  return !folder.equals(await realpath(folder, 'buffer'))
}

function versionOf(
  { dev, ino, size, mtimeNs, ctimeNs, mtimeMs, ctimeMs }: BigIntStats,
  now: number,
): string | undefined {
  const settled = Math.max(Number(mtimeMs), Number(ctimeMs)) < now - TIMESTAMP_STEP_MS
  return settled ? [dev, ino, size, mtimeNs, ctimeNs].join(':') : undefined
}

/** A file's bytes or a link's target. Nothing if it cannot be read, or has grown past `maxBytes` since it was seen. */
export function readFound(file: FoundFile, maxBytes: number): Promise<Buffer | undefined> {
  if (file.isLink) return unlessUnreadable(readlink(file.location, 'buffer'))
  return unlessUnreadable(withFile(file, maxBytes, (handle) => handle.readFile()))
}

/** Hashes a file of any size without holding it in memory. */
export function hashFound(file: FoundFile): Promise<Hashed | undefined> {
  return unlessUnreadable(
    withFile(file, file.size, async (handle) => {
      const hash = createHash('sha256')
      for await (const chunk of handle.createReadStream({ autoClose: false })) hash.update(chunk)
      return { size: file.size, hash: hash.digest('hex') }
    }),
  )
}

async function withFile<T>(
  { location }: FoundFile,
  maxBytes: number,
  read: (handle: FileHandle) => Promise<T>,
): Promise<T | undefined> {
  // Since it was seen, the file may have been replaced by a link, or by a FIFO whose opening would wait for ever.
  const handle = await open(location, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK)
  try {
    const stats = await handle.stat()
    return stats.isFile() && stats.size <= maxBytes ? await read(handle) : undefined
  } finally {
    await handle.close()
  }
}

async function unlessUnreadable<T>(reading: Promise<T>): Promise<T | undefined> {
  try {
    return await reading
  } catch (error) {
    if (error instanceof Error && 'syscall' in error) return undefined
    throw error
  }
}
