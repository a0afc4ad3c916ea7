import { setImmediate } from 'node:timers/promises'
import type { Config } from '../../model/config/config.ts'
import type { Database } from '../../system/store/database.ts'
import { advanceClock, cutoffAt, dropSnapshot, expendable, shrink } from '../../system/store/thinning.ts'

const HOUR = 3_600_000
const DAY = 24 * HOUR
/** How much older one run lets things grow. A clock that jumps ahead then costs little before it is put right. */
const LONGEST_STEP = 2 * HOUR
const THINNED = 'Its snapshot was removed because of its age (see `snapshots.keep_all_days` in config.toml).'

export type Retention = Pick<Config['snapshots'], 'keep_all_days' | 'keep_daily_days'>

/**
 * Removes old automatic snapshots, and leaves their checkpoints as positions in the conversation. Each slice is whole
 * in itself, so the daemon answers in between, and may stop there.
 */
export async function thinSnapshots(db: Database, retention: Retention, now = Date.now()): Promise<void> {
  const clock = advanceClock(db, now, LONGEST_STEP)
  const all = cutoffAt(db, clock - retention.keep_all_days * DAY, now)
  const daily = cutoffAt(db, clock - retention.keep_daily_days * DAY, now)

  async function goesOn(): Promise<boolean> {
    await setImmediate()
    return db.lock.whenFree(() => db.connection.open)
  }

  for (const slice of expendable(db, all, daily)) {
    for (const id of slice) {
      await db.lock.lull()
      await db.lock.exclusive(() => db.connection.open && dropSnapshot(db, id, THINNED))
      if (!(await goesOn())) return
    }
    if (!(await goesOn())) return
  }
  while (shrink(db)) if (!(await goesOn())) return
}
