import { execFileSync } from 'node:child_process'
import { rewindTo } from '../../packages/daemon/src/features/rewind/rewind.ts'
import { createRecorder } from '../../packages/daemon/src/history/checkpoints/recorder.ts'
import { resolveCheckpoint } from '../../packages/daemon/src/history/checkpoints/resolve.ts'
import type { Checkpoint } from '../../packages/daemon/src/model/checkpoint.ts'
import { defaultLimits } from '../../packages/daemon/src/model/config/snapshot-limits.ts'
import type { SnapshotLimits } from '../../packages/daemon/src/model/snapshot.ts'
import { openDatabase } from '../../packages/daemon/src/system/store/database.ts'
import { openSession } from '../../packages/daemon/src/system/store/sessions.ts'
import { listing } from './scratch-repository.ts'

/** A session in a repository, with the real recorder and the store in memory. */
export function rewinding(root: string, limits: Partial<SnapshotLimits> = {}) {
  const [db, env] = [openDatabase(':memory:'), process.env]
  const recorder = createRecorder({ db, env, log: console, limits: () => ({ ...defaultLimits, ...limits }) })
  const config = () => ({ snapshots: { max_file_mb: 10 } })
  const app = { db, env, log: console, config, recorder, exclusion: { covers: () => false } }
  const session = { ...openSession(db, 'codex', 'native', 0), cwd: root }
  return {
    app,
    session,
    mark: () => recorder.record(session, 'manual'),
    rewind: (to: Checkpoint | string | null) =>
      rewindTo(app, to instanceof Object ? to : resolveCheckpoint(db, to ?? '')),
  }
}

/** The bytes and modes of a worktree's files, and its index. */
export function stateOf(root: string) {
  const git = (...args: string[]) => execFileSync('git', args, { cwd: root, encoding: 'latin1' })
  return { files: listing(root), index: git('ls-files', '--stage', '-v') }
}
