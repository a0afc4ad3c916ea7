import {
  constants,
  copyFileSync,
  lstatSync,
  readlinkSync,
  renameSync,
  rmdirSync,
  rmSync,
  symlinkSync,
  unlinkSync,
} from 'node:fs'
import { setImmediate } from 'node:timers/promises'
import { codeOf } from '@handshake/core/errors'
import { foldersAbove } from '../../model/snapshot.ts'
import { locationOf } from '../../system/git/worktree-file.ts'
import { makeWayTo, stampOf, statsOf, walk } from './disk.ts'
import type { FileStep } from './file-plan.ts'
import { isIgnoreFile } from './unrecorded-paths.ts'

/** Deletions make room for writes. Ignore rules change last, so that a second attempt protects the same files. */
function turnOf({ path, after }: FileStep, written: readonly string[]): number {
  if (!isIgnoreFile(path)) return after ? 1 : 0
  return !after && written.some((file) => path.startsWith(`${file}/`)) ? 0 : 2
}

/** Carries out the steps. It stops at a file that has changed since it was planned for, and so was not saved. */
export async function applySteps(root: string, steps: readonly FileStep[]): Promise<void> {
  const written = steps.flatMap(({ path, after }) => (after ? path : []))
  const ordered = steps.map((step) => ({ ...step, turn: turnOf(step, written) })).sort((a, b) => a.turn - b.turn)
  for (const { path, before, after } of ordered) {
    await setImmediate()
    const stats = statsOf(root, path)
    const stamp = stats && !stats.isDirectory() ? stampOf(stats) : undefined
    if (stamp !== before?.stamp) throw new Error(`${JSON.stringify(path)} was changed meanwhile`)
    if (stats?.isDirectory()) for (const empty of walk(root, path)) rmdirSync(locationOf(root, empty.path))
    if (after) move(after, makeWayTo(root, path))
    else unlinkSync(locationOf(root, path))
  }
  for (const { path, after } of steps) if (!after) removeEmptyFoldersAbove(root, path)
}

function move(from: Buffer, to: Buffer): void {
  try {
    renameSync(from, to)
  } catch (error) {
    // A linked worktree can be on another disk than its repository.
    if (codeOf(error) !== 'EXDEV') throw error
    rmSync(to, { force: true })
    if (lstatSync(from).isSymbolicLink()) symlinkSync(readlinkSync(from, 'buffer'), to)
    else copyFileSync(from, to, constants.COPYFILE_EXCL)
  }
}

function removeEmptyFoldersAbove(root: string, path: string): void {
  try {
    for (const folder of foldersAbove(path).reverse()) {
      if (statsOf(root, folder)?.isDirectory()) rmdirSync(locationOf(root, folder))
    }
  } catch (error) {
    if (!['ENOTEMPTY', 'EEXIST', 'EBUSY', 'EACCES'].includes(codeOf(error) ?? '')) throw error
  }
}
