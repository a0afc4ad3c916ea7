import { closeSync, constants, fstatSync, openSync, readSync, realpathSync } from 'node:fs'
import { relative, resolve, sep } from 'node:path'
import type { Environment } from '@handshake/core/environment'
import { HandshakeError, unlessMissing } from '@handshake/core/errors'
import { directoryHere } from '../../history/imported-projects/locate.ts'
import type { Session } from '../../model/session.ts'
import { worktreeRoot } from '../../system/git/project.ts'
import { gitIn } from '../../system/git/run.ts'
import type { Database } from '../../system/store/database.ts'

const MAX_BYTES_READ = 2 * 2 ** 20

/** The worktree that a session works in, or else its directory. */
export function rootOf({ db }: { db: Database }, session: Session): string {
  const cwd = directoryHere(db, session)
  const real = cwd ? unlessMissing(() => realpathSync(cwd)) : undefined
  if (real) return worktreeRoot(real) ?? real
  throw new HandshakeError(
    'DIRECTORY_NOT_FOUND',
    `The directory of session ${session.id} does not exist.`,
    'Its brief and conversation can still be read.',
  )
}

/** Tracked and untracked files that are not ignored, sorted. A pattern without a slash matches at any depth. */
export async function listFiles({ env }: { env: Environment }, root: string, pattern = '**'): Promise<string[]> {
  if (pattern.startsWith('/') || pattern.split('/').includes('..')) throw outside(pattern)
  const git = gitIn(root, { env })
  const pathspec = `:(glob)${pattern.includes('/') ? '' : '**/'}${pattern}`
  const listing = async (...options: string[]): Promise<string[]> =>
    (await git(['ls-files', '-z', ...options, '--', pathspec])).stdout.toString().split('\0').filter(Boolean)
  const [files, deleted] = await Promise.all([
    listing('--cached', '--others', '--exclude-standard'),
    listing('--deleted'),
  ])
  const gone = new Set(deleted)
  return [...new Set(files)].filter((path) => !gone.has(path)).sort()
}

/** The start of a text file, which must lie in the worktree once every symlink is followed. */
export function readText(root: string, path: string): { text: string; whole: boolean } {
  const isInside = (place: string): boolean =>
    !relative(root, place)
      .split(sep)
      .some((name) => name === '..' || name.toLowerCase() === '.git')
  if (path.includes('\0') || !isInside(resolve(root, path))) throw outside(path)
  const real = unlessMissing(() => realpathSync(resolve(root, path)))
  if (real && !isInside(real)) throw outside(path)
  if (!real) throw unreadable(path, 'does not exist')

  // Without O_NONBLOCK, opening a FIFO would wait for a writer.
  const descriptor = openSync(real, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK)
  try {
    const stats = fstatSync(descriptor)
    if (!stats.isFile()) throw unreadable(path, 'is not a file')
    const buffer = Buffer.alloc(Math.min(stats.size, MAX_BYTES_READ))
    const bytes = buffer.subarray(0, readSync(descriptor, buffer))
    if (bytes.includes(0)) throw unreadable(path, 'is binary')
    return { text: bytes.toString(), whole: bytes.length === stats.size }
  } finally {
    closeSync(descriptor)
  }
}

function outside(path: string): HandshakeError {
  return new HandshakeError(
    'FORBIDDEN',
    `${JSON.stringify(path)} is outside the worktree's files.`,
    'Give a path from list_worktree_files.',
  )
}

function unreadable(path: string, why: string): HandshakeError {
  return new HandshakeError(
    'NOT_FOUND',
    `${JSON.stringify(path)} ${why}.`,
    'Give a text file from list_worktree_files.',
  )
}
