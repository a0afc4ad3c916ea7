import { type BigIntStats, lstatSync, mkdirSync, readdirSync } from 'node:fs'
import { hashOf } from '../../model/hash.ts'
import { foldersAbove, pathFromBytes } from '../../model/snapshot.ts'
import { type FoundFile, hashFound, locationOf, readFound } from '../../system/git/worktree-file.ts'

/** All that makes two files the same. */
export interface Likeness {
  isLink: boolean
  mode: number
  /** SHA-256. Missing for what cannot be read. */
  hash: string | undefined
}

export interface DiskFile extends FoundFile, Likeness {
  stamp: string
}

export function isAlike(a: Likeness, b: Likeness): boolean {
  return a.hash !== undefined && a.hash === b.hash && a.isLink === b.isLink && (a.isLink || a.mode === b.mode)
}

/** Outermost first. */

function statsAt(root: string, path: string): BigIntStats | undefined {
  return lstatSync(locationOf(root, path), { bigint: true, throwIfNoEntry: false })
}

/** What is at a path. Unlike `lstat`, it finds nothing behind a symlink further up. */
export function statsOf(root: string, path: string): BigIntStats | undefined {
  return foldersAbove(path).every((folder) => statsAt(root, folder)?.isDirectory()) ? statsAt(root, path) : undefined
}

/** Changes when a file is written or replaced. It leaves out ctime, which moves when another hard link is removed. */
export function stampOf({ ino, mode, size, mtimeNs }: BigIntStats): string {
  return [ino, mode, size, mtimeNs].join(':')
}

/** Whatever is at a path, unless that is a folder. */
export async function fileAt(root: string, path: string): Promise<DiskFile | undefined> {
  const stats = statsOf(root, path)
  if (!stats || stats.isDirectory()) return undefined
  const file: FoundFile = {
    kind: 'found',
    location: locationOf(root, path),
    isLink: stats.isSymbolicLink(),
    mode: Number(stats.mode) & 0o777,
    size: Number(stats.size),
    version: undefined,
  }
  const target = file.isLink ? await readFound(file, file.size) : undefined
  const hash = stats.isFile() ? (await hashFound(file))?.hash : target && hashOf(target)
  return { ...file, hash, stamp: stampOf(stats) }
}

/** Everything in a folder and then the folder itself, so that each comes after what it holds. */
export function* walk(root: string, path: string): Generator<{ path: string; isFolder: boolean }> {
  const isFolder = statsAt(root, path)?.isDirectory() ?? false
  const names = isFolder ? readdirSync(locationOf(root, path), 'buffer') : []
  for (const name of names) yield* walk(root, `${path}/${pathFromBytes(name)}`)
  yield { path, isFolder }
}

/** Makes the folders above a path, and gives its location. It fails rather than follow a symlink. */
export function makeWayTo(root: string, path: string): Buffer {
  for (const folder of foldersAbove(path)) {
    if (!statsAt(root, folder)?.isDirectory()) mkdirSync(locationOf(root, folder))
  }
  return locationOf(root, path)
}
