import type { Environment } from '@handshake/core/environment'
import { forgetSessions } from '../features/forget/forget.ts'
import { pull } from '../features/remote/pull.ts'
import { push } from '../features/remote/push.ts'
import { restoreSession } from '../features/restore/restore.ts'
import { boundOf, type Rules } from '../features/storage/bound.ts'
import { compact } from '../features/storage/compact.ts'
import { prune } from '../features/storage/prune.ts'
import { reportStorage } from '../features/storage/report.ts'
import { applyExport } from '../features/transfer/apply.ts'
import { exportToFile } from '../features/transfer/export-to-file.ts'
import { readExport } from '../features/transfer/file.ts'
import { rebuildIfOutdated } from '../history/capture/rebuild.ts'
import { reindex } from '../history/search/reindex.ts'
import type { Config } from '../model/config/config.ts'
import type { SessionName } from '../model/session.ts'
import { requireAgent } from '../system/agents/index.ts'
import type { Database } from '../system/store/database.ts'
import { isSound } from '../system/store/soundness.ts'

/** The work that is too heavy for the request thread. What each takes and gives is plain data, or has promises of it as fields. */
export const jobs = {
  restore: restoreSession,
  export: exportToFile,
  import: (needs: Parameters<typeof applyExport>[0], file: string) => applyExport(needs, readExport(file)),
  push,
  pull: (needs: Parameters<typeof pull>[0], _: null) => pull(needs),
  forget: forgetSessions,
  rebuild: ({ db }: { db: Database }, { agent, nativeId }: SessionName) =>
    db.lock.exclusive(() => rebuildIfOutdated(db, requireAgent(agent), nativeId)),
  reindex,
  prune,
  compact,
  storage: reportStorage,
  bound: ({ db }: { db: Database }, rules: Rules) => boundOf(db, rules),
  check: ({ db }: { db: Database }, _: null) => isSound(db),
}

export type JobName = keyof typeof jobs

/** What any of the jobs needs. */
export type JobNeeds = (typeof jobs)[JobName] extends (needs: infer Needs, input: never) => unknown ? Needs : never

export interface RunningJob {
  name: JobName
  seconds: number
  /** Messages or sessions, where the job counts them. */
  done?: number
  total?: number
}

export interface JobRunner {
  /** `env` is added to the daemon's environment. */
  run<Name extends JobName>(
    name: Name,
    input: Parameters<(typeof jobs)[Name]>[1],
    env?: Environment,
  ): Promise<Awaited<ReturnType<(typeof jobs)[Name]>>>
  /** Runs a job on the request thread, for one that is over sooner than a thread starts. It is given a job's settings. */
  runHere<Result>(name: JobName, work: (config: () => Config) => Promise<Result>): Promise<Result>
  /** Starts a thread ahead of a job that is likely within a minute. */
  warmUp(): void
  /** Oldest first. */
  running(): RunningJob[]
}
