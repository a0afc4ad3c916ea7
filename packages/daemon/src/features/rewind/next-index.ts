import {
  existsSync,
  linkSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from 'node:fs'
import { join } from 'node:path'
import { codeOf, unlessMissing } from '@handshake/core/errors'
import { LINK_MODE } from '../../system/git/modes.ts'
import { toRecords } from '../../system/git/records.ts'
import { refusal } from '../../system/git/refusal.ts'
import { makeWayTo } from './disk.ts'
import { linesOf, type Slot } from './index-plan.ts'
import type { StagingFolder } from './staging-folder.ts'

/** Copies the index into the staging folder, and gives its bytes. */
export function copyIndex({ gitFolder, nextIndex }: StagingFolder): Buffer | undefined {
  const [index, lock] = [join(gitFolder, 'index'), join(gitFolder, 'index.lock')]
  if (existsSync(lock)) {
    throw refusal(`${lock} exists, so git is at work here.`, 'Wait for it. If no git is running, delete that file.')
  }
  const stats = unlessMissing(() => statSync(index))
  if (!stats) return undefined
  const bytes = readFileSync(index)
  writeFileSync(nextIndex, bytes)
  // Git distrusts the entries of files that are as new as the index. A later time would make it trust them.
  utimesSync(nextIndex, stats.atime, Math.floor(stats.mtimeMs / 1000))
  return bytes
}

/** Sets slots in the staging folder's index, so that no git process ever holds the real one's lock. */
export async function buildIndex(staging: StagingFolder, slots: readonly Slot[], lostBlobs: string[]): Promise<void> {
  const { git, nextIndex } = staging
  if (lostBlobs.length > 0) {
    await git(['hash-object', '-w', '--no-filters', '--stdin-paths'], { input: `${lostBlobs.join('\n')}\n` })
  }
  const variables = { GIT_INDEX_FILE: nextIndex }
  const input = toRecords(slots.map(({ path }) => path))
  await git(['update-index', '--force-remove', '-z', '--stdin'], { variables, input })
  const lines = slots.flatMap(linesOf)
  if (lines.length > 0) await git(['update-index', '-z', '--index-info'], { variables, input: toRecords(lines) })

  // Only `git add` can record an intent, and it wants to see a file.
  const intents = slots.flatMap(({ path, intent }) => (intent === undefined ? [] : { path, intent }))
  if (intents.length === 0) return
  const tree = staging.newFolder()
  for (const { path, intent } of intents) makeStandIn(makeWayTo(tree, path), intent)
  await git(['add', '--intent-to-add', '--force', '--pathspec-from-file=-', '--pathspec-file-nul'], {
    variables: { ...variables, GIT_WORK_TREE: tree, GIT_LITERAL_PATHSPECS: '1' },
    input: toRecords(intents.map(({ path }) => path)),
  })
}

function makeStandIn(location: Buffer, mode: number): void {
  if (mode === LINK_MODE) symlinkSync('nowhere', location)
  else writeFileSync(location, '', { flag: 'wx', mode: mode & 0o755 })
}

/** Replaces the index under git's own lock, unless it is no longer the one that was copied. */
export async function installIndex(
  { git, gitFolder, nextIndex }: StagingFolder,
  copied: Buffer | undefined,
): Promise<void> {
  await git(['update-index', '-q', '--unmerged', '--ignore-missing', '--ignore-submodules', '--refresh'], {
    variables: { GIT_INDEX_FILE: nextIndex },
  })
  if (!existsSync(nextIndex)) return
  const [index, lock] = [join(gitFolder, 'index'), join(gitFolder, 'index.lock')]
  try {
    linkSync(nextIndex, lock)
  } catch (error) {
    if (codeOf(error) === 'EEXIST') throw error
    // Not every file system has hard links.
    writeFileSync(lock, readFileSync(nextIndex), { flag: 'wx' })
  }
  try {
    const current = unlessMissing(() => readFileSync(index))
    if (current && !copied?.equals(current)) throw new Error('git changed the index meanwhile')
    renameSync(lock, index)
  } catch (error) {
    rmSync(lock)
    throw error
  }
}
