import { giveBackSpace, thinSnapshots } from '../../history/checkpoints/thinning.ts'
import { type Database, WAIT_FOR_OTHERS, waitingUpTo } from '../../system/store/database.ts'
import { emptyLog, usedBytes } from '../../system/store/thinning.ts'
import { collectUnused } from '../../system/store/unused.ts'
import { keepWithinBound, maxBytesOf, type Rules } from './bound.ts'

export interface PruneRequest {
  rules: Rules
  /** The user asked: today's date is believed, and every byte that can be is given back. */
  thorough: boolean
}

export interface Pruned {
  /** How many checkpoints lost their snapshot to its age, and to the bound. */
  aged: number
  evicted: number
  /** While the database uses no more bytes than this, the snapshots are within the bound. */
  safeUpTo: number
}

export async function prune({ db }: { db: Database }, { rules, thorough }: PruneRequest): Promise<Pruned> {
  const now = Date.now()
  const aged = await thinSnapshots(db, rules, now, thorough ? now : 0)
  if (thorough) await collectUnused(db)
  const { evicted, bytes } = await keepWithinBound(db, rules)
  await giveBackSpace(db)
  if (thorough) await db.lock.exclusive(() => waitingUpTo(db, WAIT_FOR_OTHERS, () => emptyLog(db)))
  return { aged, evicted, safeUpTo: usedBytes(db) - bytes + maxBytesOf(rules) }
}
