import { giveBackSpace, isThinningDue } from '../../history/checkpoints/thinning.ts'
import type { Database } from '../../system/store/database.ts'
import { lastSequence, usedBytes } from '../../system/store/thinning.ts'
import { maxBytesOf, type Rules } from './bound.ts'
import type { Pruned, PruneRequest } from './prune.ts'

/** After a run, the bound causes no other for this many times as long as it took, up to a limit. */
const REST = 10
const LONGEST_REST = 600_000

export interface Upkeep {
  /** Applies the retention, and the bound. */
  thin(rules: Rules): Promise<void>
  /** Applies the bound if it may have been passed. Otherwise it costs next to nothing. */
  watchBound(rules: Rules): Promise<void>
}

/** Decides when pruning is worth a job. */
export function createUpkeep(db: Database, prune: (request: PruneRequest) => Promise<Pruned>): Upkeep {
  let last: { maxBytes: number; sequence: number; safeUpTo: number } | undefined
  let restUntil = 0

  function mayExceed(rules: Rules): boolean {
    const maxBytes = maxBytesOf(rules)
    const used = usedBytes(db)
    return (
      used > maxBytes && (last?.maxBytes !== maxBytes || (used > last.safeUpTo && lastSequence(db) !== last.sequence))
    )
  }

  async function run(rules: Rules): Promise<void> {
    const [start, sequence] = [performance.now(), lastSequence(db)]
    restUntil = Number.POSITIVE_INFINITY
    try {
      const { safeUpTo } = await prune({ rules, thorough: false })
      // What was saved meanwhile may not have been counted.
      last = { maxBytes: maxBytesOf(rules), sequence, safeUpTo: lastSequence(db) === sequence ? safeUpTo : 0 }
    } finally {
      restUntil = performance.now() + Math.min(LONGEST_REST, REST * (performance.now() - start))
    }
  }

  return {
    async thin(rules) {
      if (await isThinningDue(db, rules)) return run(rules)
      // Forgetting a session makes room that is not the snapshots' to take.
      last = undefined
      await giveBackSpace(db)
    },
    async watchBound(rules) {
      if (performance.now() >= restUntil && mayExceed(rules)) await run(rules)
    },
  }
}
