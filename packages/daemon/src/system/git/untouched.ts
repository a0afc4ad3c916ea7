import { lstatSync, readdirSync } from 'node:fs'
import { join } from 'node:path'

/** Beyond this many, asking git is the quicker way. */
const MAX_ENTRIES = 1000
/** A file's time may lag the clock by a tick, or by two seconds where the file system keeps only seconds. */
const TICK_MS = 20
const COARSE_MS = 2000

/**
 * True only if nothing in a small main worktree, its index or its HEAD has been written since some time. It runs no git.
 * What is inside `node_modules` is not looked at.
 */
export function isUntouchedSince(root: string, time: number): boolean {
  function isOlder(path: string): boolean {
    const changed = lstatSync(path).ctimeMs
    return changed + (changed % 1000 === 0 ? COARSE_MS : TICK_MS) < time
  }
  try {
    if (!lstatSync(join(root, '.git')).isDirectory() || !isOlder(root) || !isOlder(join(root, '.git/logs/HEAD')))
      return false
    const folders = [root]
    let seen = 0
    for (const folder of folders) {
      for (const entry of readdirSync(folder, { withFileTypes: true })) {
        const path = join(folder, entry.name)
        if (++seen > MAX_ENTRIES || !isOlder(path)) return false
        if (entry.isDirectory() && !['.git', 'node_modules'].includes(entry.name)) folders.push(path)
      }
    }
    return true
  } catch {
    // Git is asked instead, and names the cause.
    return false
  }
}
