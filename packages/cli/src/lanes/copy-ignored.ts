import {
  chmodSync,
  constants,
  existsSync,
  lstatSync,
  mkdirSync,
  readlinkSync,
  realpathSync,
  rmSync,
  statSync,
  symlinkSync,
} from 'node:fs'
import { copyFile } from 'node:fs/promises'
import { dirname, isAbsolute, join, resolve } from 'node:path'
import type { Environment } from '@handshake/core/environment'
import { HandshakeError, messageOf } from '@handshake/core/errors'
import type { Checkout } from '@handshake/daemon/features/lanes/worktree'
import { START_AGAIN, type Steps } from './checkout.ts'
import { ignoredAmong, usersGit } from './users-git.ts'

const PATHS_NAMED = 5

/**
 * Copies a template's files into a lane's worktree. It takes only what git ignores at both ends, so that nothing of it
 * gets into a snapshot, a commit or a merge.
 */
export async function copyIgnored(
  { source, path: worktree }: Checkout,
  patterns: readonly string[],
  env: Environment,
  { onFailure, signal, warn }: Steps,
): Promise<void> {
  const passOver = (paths: string[], reason: string): void => {
    const more = paths.length > PATHS_NAMED ? ` and ${paths.length - PATHS_NAMED} more` : ''
    if (paths.length > 0) warn(`Not copied: ${paths.slice(0, PATHS_NAMED).join(', ')}${more}. ${reason}`)
  }
  const keep = (paths: string[], isFit: (path: string) => boolean, reason: string): string[] => {
    const unfit = new Set(paths.filter((path) => !isFit(path)))
    passOver([...unfit], reason)
    return paths.filter((path) => !unfit.has(path))
  }

  const git = usersGit(source, env, START_AGAIN)
  const found = new Set<string>()
  for (const pattern of patterns) {
    const matching = ['-z', '--others', '--exclude-standard', '--', `:(glob)${pattern}`, `:(glob)${pattern}/**`]
    const ignored = await git.records('ls-files', '--ignored', ...matching)
    const untracked = await git.records('ls-files', ...matching)
    for (const path of ignored) found.add(path)
    passOver(untracked, 'Only ignored files are, since others could be merged.')
    if (ignored.length + untracked.length === 0) passOver([pattern], `No ignored file in ${source} matches.`)
  }

  let paths = keep([...found], (path) => !path.endsWith('/'), 'A repository of its own is left out.')
  paths = keep(paths, (path) => staysIn(source, path), 'A link must be relative, and stay in the repository.')
  const root = realpathSync(worktree)
  paths = keep(paths, (path) => hasPlainFolders(root, path), 'In the worktree, a link or a file is in the way.')
  paths = paths.filter((path) => !lstatSync(join(root, path), { throwIfNoEntry: false }))
  const ignoredThere = new Set(await ignoredAmong(git.with({}, root), paths))
  paths = keep(paths, (path) => ignoredThere.has(path), "The lane's branch must ignore it too: commit the rule.")

  const made: string[] = []
  onFailure(async () => {
    for (const path of made.toReversed()) rmSync(path, { recursive: true, force: true })
  })
  for (const path of paths) {
    signal.throwIfAborted()
    await copyOne(join(source, path), join(root, path), made).catch((error) => {
      const message = `${path} could not be copied: ${messageOf(error)}`
      throw new HandshakeError('LANE_REFUSED', message, "Mend that, or take it out of the template's `copy`.")
    })
  }
}

async function copyOne(from: string, to: string, made: string[]): Promise<void> {
  makeFolder(dirname(from), dirname(to), made)
  if (lstatSync(from).isSymbolicLink()) symlinkSync(readlinkSync(from), to)
  else await copyFile(from, to, constants.COPYFILE_EXCL | constants.COPYFILE_FICLONE)
  made.push(to)
}

function makeFolder(from: string, to: string, made: string[]): void {
  if (existsSync(to)) return
  makeFolder(dirname(from), dirname(to), made)
  mkdirSync(to)
  made.push(to)
  // Its owner has to be able to fill it, and to remove it.
  chmodSync(to, statSync(from).mode | constants.S_IRWXU)
}

function staysIn(root: string, path: string): boolean {
  const file = join(root, path)
  if (!lstatSync(file).isSymbolicLink()) return true
  const target = readlinkSync(file)
  const isInside = (each: string): boolean => each.startsWith(`${root}/`)
  const leaves = isAbsolute(target) || join(dirname(path), target).startsWith('../')
  return !leaves && isInside(existsSync(file) ? realpathSync(file) : resolve(dirname(file), target))
}

/** Whether all that exists of the way to a path is folders. */
function hasPlainFolders(root: string, path: string): boolean {
  const folder = dirname(path)
  if (folder === '.') return true
  if (!hasPlainFolders(root, folder)) return false
  return lstatSync(join(root, folder), { throwIfNoEntry: false })?.isDirectory() ?? true
}
