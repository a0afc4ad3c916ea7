import { setImmediate } from 'node:timers/promises'
import type { Config } from '../../model/config/config.ts'
import type { Database } from '../../system/store/database.ts'
import { advanceClock, cutoffAt, dropSnapshot, expendable, shrink } from '../../system/store/thinning.ts'

const HOUR = 3_600_000
export const DAY = 24 * HOUR
/** How much older one run lets things grow. A clock that jumps ahead then costs little before it is put right. */
const LONGEST_STEP = 2 * HOUR
const THINNED = 'Its snapshot was removed because of its age (see `snapshots.keep_all_days` in config.toml).'

export type Retention = Pick<Config['snapshots'], 'keep_all_days' | 'keep_daily_days'>

function tooOld(db: Database, retention: Retention, now: number, step: number): Generator<string[]> {
  const clock = advanceClock(db, now, step)
  const all = cutoffAt(db, clock - retention.keep_all_days * DAY, now)
  return expendable(db, all, cutoffAt(db, clock - retention.keep_daily_days * DAY, now))
}

async function goesOn(db: Database): Promise<boolean> {
  await setImmediate()
  return db.lock.whenFree(() => db.connection.open)
}

/** Lets the snapshots age, and says whether any may now go. */
export async function isThinningDue(db: Database, retention: Retention): Promise<boolean> {
  for (const slice of await db.lock.whenFree(() => tooOld(db, retention, Date.now(), LONGEST_STEP))) {
    if (slice.length > 0) return true
    if (!(await goesOn(db))) break
  }
  return false
}

/**
 * Removes old automatic snapshots, leaves their checkpoints as positions in the conversation, and counts those. Each
 * slice is whole in itself, so the daemon saves in between, and may stop there.
 */
export async function thinSnapshots(
  db: Database,
  retention: Retention,
  now = Date.now(),
  step = LONGEST_STEP,
): Promise<number> {
  let thinned = 0
  for (const slice of tooOld(db, retention, now, step)) {
    for (const id of slice) {
      await db.lock.lull()
      await db.lock.exclusive(() => db.connection.open && dropSnapshot(db, id, THINNED))
      thinned++
      if (!(await goesOn(db))) return thinned
    }
    if (!(await goesOn(db))) return thinned
  }
  await giveBackSpace(db)
  return thinned
}

export async function giveBackSpace(db: Database): Promise<void> {
  do await db.lock.lull()
  while ((await db.lock.exclusive(() => db.connection.open && shrink(db))) && (await goesOn(db)))
}
