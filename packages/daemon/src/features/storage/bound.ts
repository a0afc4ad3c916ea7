import { DAY } from '../../history/checkpoints/thinning.ts'
import type { Config } from '../../model/config/config.ts'
import type { Database } from '../../system/store/database.ts'
import { snapshotBytes } from '../../system/store/space.ts'
import { evict, evictable, lastSequence, usedBytes } from '../../system/store/thinning.ts'
import { collectUnused } from '../../system/store/unused.ts'

/** Going somewhat below the bound spares the next turns the same work. */
const LOW_WATER = 0.9
const EVICTED = 'Its snapshot was removed to make room (see `snapshots.max_total_gb` in config.toml).'

export type Rules = Config['snapshots']

export interface Bound {
  bytes: number
  maxBytes: number
  /** The snapshots take more than `maxBytes`, and none of them may go. */
  protectedExceeds: boolean
}

export function maxBytesOf({ max_total_gb }: Rules): number {
  return Math.round(max_total_gb * 1e9)
}

function candidates(db: Database, rules: Rules): string[] {
  return evictable(db, Date.now() - rules.keep_all_days * DAY)
}

export function boundOf(db: Database, rules: Rules, bytes = snapshotBytes(db)): Bound {
  const maxBytes = maxBytesOf(rules)
  return { bytes, maxBytes, protectedExceeds: bytes > maxBytes && candidates(db, rules).length === 0 }
}

/** Removes automatic snapshots if all take more than the bound. Gives how many checkpoints lost theirs, and the bytes left. */
export async function keepWithinBound(db: Database, rules: Rules): Promise<{ evicted: number; bytes: number }> {
  const maxBytes = maxBytesOf(rules)
  let bytes = snapshotBytes(db)
  let evicted = 0
  if (bytes <= maxBytes) return { evicted, bytes }

  // What a killed daemon left half stored must not cost a snapshot.
  await db.lock.lull()
  await collectUnused(db)
  bytes = snapshotBytes(db)
  if (bytes <= maxBytes) return { evicted, bytes }

  const upTo = lastSequence(db)
  for (const hash of candidates(db, rules)) {
    if (bytes <= maxBytes * LOW_WATER) break
    await db.lock.lull()
    await db.lock.exclusive(() => {
      const before = usedBytes(db)
      evicted += evict(db, hash, upTo, EVICTED)
      bytes -= before - usedBytes(db)
    })
  }
  return { evicted, bytes }
}
