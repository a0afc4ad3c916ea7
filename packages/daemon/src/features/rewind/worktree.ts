import { existsSync, mkdirSync, readdirSync, rmdirSync, statSync } from 'node:fs'
import { resolve } from 'node:path'
import type { Environment } from '@handshake/core/environment'
import { unlessMissing } from '@handshake/core/errors'
import { missingFolders } from '@handshake/core/user-file'
import type { Config } from '../../model/config/config.ts'
import { limitsOf } from '../../model/config/snapshot-limits.ts'
import { hashOf } from '../../model/hash.ts'
import { omissionsOf, type Snapshot } from '../../model/snapshot.ts'
import { SUBMODULE_MODE } from '../../system/git/modes.ts'
import { type Obstacle, refusal, refuseIfAny } from '../../system/git/refusal.ts'
import { validateSnapshot } from '../../system/git/validate-snapshot.ts'
import type { Database } from '../../system/store/database.ts'
import { filteredFiles, replicate } from './checkout.ts'
import { hiddenPaths, type Moment, momentOf } from './moment.ts'
import { openForWriting, planReturn } from './plan.ts'
import { inStagingFolder } from './staging-folder.ts'

const OMISSIONS_SHOWN = 10

export interface PlannedWorktree {
  /** Leaves nothing behind if it fails. */
  build(): Promise<void>
  /** Takes away what `build` made. */
  remove(): Promise<void>
  warnings: string[]
}

/** Checks that a snapshot's files and index can be built in a new, detached worktree of a repository. */
export async function planWorktree(
  { db, env, config }: { db: Database; env: Environment; config(): Config },
  snapshot: Snapshot,
  place: { repository: string; path: string },
): Promise<PlannedWorktree> {
  const path = resolve(place.path)
  requireVacant(path)
  const source = await openForWriting(place.repository, env)
  const head = headOf(snapshot)
  await validateSnapshot(source.git, snapshot)
  const target = await momentOf(source.git, snapshot)
  // In a folder of its own, so that it need not wait for a rewind of the repository.
  const trial = `handshake-worktree-${hashOf(Buffer.from(path))}`
  const filtered = await inStagingFolder(source, trial, async (staging) => {
    const [paths, hidden] = [await filteredFiles(staging, target), await hiddenPaths(source.git)]
    const replicas = await replicate(
      db,
      staging,
      target,
      paths.filter((each) => !hidden.has(each)),
    )
    refuseIfAny(
      [...replicas].flatMap(([each, replica]): Obstacle | [] =>
        'lacking' in replica ? { path: each, reason: replica.lacking } : [],
      ),
    )
    return paths
  })
  const missing = missingFolders(path)
  let isAdded = false

  async function fill(): Promise<void> {
    // The files are checked out only once the new worktree's own settings are known, and its filters are off.
    await source.git(['worktree', 'add', '--detach', '--no-checkout', '--', path, head])
    isAdded = true
    const worktree = await openForWriting(path, env)
    await worktree.git(['read-tree', '--reset', '-u', '--no-recurse-submodules', head])
    await db.lock.shared(() =>
      inStagingFolder(worktree, 'handshake-rewind', async (staging) => {
        const plan = await planReturn({ db, env, limits: limitsOf(config()) }, staging, target, { alsoCheck: filtered })
        const apply = await plan.prepare()
        await apply()
      }),
    )
  }

  async function remove(): Promise<void> {
    if (isAdded) await source.git(['worktree', 'remove', '--force', '--', path])
    isAdded = false
    if (missing.length === 0) mkdirSync(path, { recursive: true })
    for (const folder of missing) if (unlessMissing(() => readdirSync(folder))?.length === 0) rmdirSync(folder)
  }

  return {
    build: () =>
      fill().catch(async (error) => {
        await remove()
        throw error
      }),
    remove,
    warnings: warningsOf(target),
  }
}

function requireVacant(path: string): void {
  if (!existsSync(path) || (statSync(path).isDirectory() && readdirSync(path).length === 0)) return
  throw refusal(`${path} exists and is not an empty folder.`, 'Give --worktree a new path.')
}

function headOf({ head }: Snapshot): string {
  if (head !== null) return head
  throw refusal(
    'the repository had no commits yet at that checkpoint, and a worktree needs one.',
    'Leave out --worktree, and use `handshake rewind` for the files.',
  )
}

function warningsOf({ snapshot, committed }: Moment): string[] {
  const omitted = omissionsOf(snapshot).map(({ path, reason }) => `${path} (${reason})`)
  const more = omitted.length > OMISSIONS_SHOWN ? ` and ${omitted.length - OMISSIONS_SHOWN} more` : ''
  return [
    omitted.length > 0 &&
      `The checkpoint only named these, so the worktree lacks their changes: ${omitted.slice(0, OMISSIONS_SHOWN).join(', ')}${more}.`,
    ...snapshot.unlisted.map(({ folder }) => `Untracked files in ${folder || './'} were too many to save.`),
    [...committed.values()].some(({ mode }) => mode === SUBMODULE_MODE) &&
      'Submodules are empty in the new worktree. Run `git submodule update --init` there.',
    snapshot.operation && `The git ${snapshot.operation} that was in progress is not resumed in the new worktree.`,
  ].filter((warning) => typeof warning === 'string')
}
