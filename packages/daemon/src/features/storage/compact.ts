import { giveBackSpace } from '../../history/checkpoints/thinning.ts'
import { compactionSteps, type Step, uncompactedSessions } from '../../system/store/compaction.ts'
import { type Database, waitingUpTo } from '../../system/store/database.ts'
import { mergeIndex } from '../../system/store/search-index.ts'
import { countSessions } from '../../system/store/session-queries.ts'
import { emptyLog, rewriteIfRoom, usedBytes } from '../../system/store/thinning.ts'

const QUIET_FOR = 86_400_000
/** Saves wait for one transaction at most, which replaces about this much. */
const TRANSACTION = { bytes: 1024 * 1024, steps: 128 }
/** Merging rewrites the whole search index, so it is for a run that takes in this share of the sessions, as after an import. */
const WORTH_MERGING = 0.25
/** Saves wait while the file is written anew, for about a second for each 100 MB. */
const MAX_REWRITTEN_BYTES = 500e6
const WAIT_FOR_READERS = 200

export interface CompactNeeds {
  db: Database
  progress(done: number, total: number): void
}

export function isCompactionDue(db: Database): boolean {
  return uncompactedSessions(db, Date.now() - QUIET_FOR, 1).length > 0
}

/** Stores quiet sessions in less room than a save has the time for. It goes on from wherever it was stopped. */
export async function compact({ db, progress }: CompactNeeds, _: null): Promise<void> {
  const sessions = uncompactedSessions(db, Date.now() - QUIET_FOR)
  const steps: Step[] = []
  const bytes = { prepared: 0, written: 0 }

  async function write(): Promise<void> {
    await db.lock.lull()
    await db.lock.exclusive(() =>
      db.transaction(() => {
        for (const step of steps.splice(0)) step.write()
      }),
    )
    bytes.written = bytes.prepared
  }

  for (const [done, session] of sessions.entries()) {
    progress(done, sessions.length)
    for (const step of compactionSteps(db, session)) {
      steps.push(step)
      bytes.prepared += step.bytes
      if (bytes.prepared - bytes.written >= TRANSACTION.bytes || steps.length >= TRANSACTION.steps) await write()
    }
  }
  if (steps.length > 0) await write()
  if (sessions.length > WORTH_MERGING * countSessions(db)) await mergeInSteps(db)
  if (usedBytes(db) <= Math.min(bytes.written, MAX_REWRITTEN_BYTES)) await closeGaps(db)
  await giveBackSpace(db)
}

async function mergeInSteps(db: Database): Promise<void> {
  for (let step = 0; ; step++) {
    await db.lock.lull()
    if (!(await db.lock.exclusive(() => mergeIndex(db, step === 0)))) return
  }
}

/** A run that has replaced more than the file holds, as after an import, leaves a twentieth of it as gaps within pages. */
async function closeGaps(db: Database): Promise<void> {
  await db.lock.lull()
  await db.lock.exclusive(async () => {
    if (rewriteIfRoom(db)) await waitingUpTo(db, WAIT_FOR_READERS, () => emptyLog(db))
  })
}
