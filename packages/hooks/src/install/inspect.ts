import { existsSync } from 'node:fs'
import type { LedgerEntry } from './ledger.ts'
import { changes, hadAdditions, planAddition, type Target } from './plan.ts'

export type Condition =
  /** As `setup` would write it now. */
  | 'current'
  /** As another Node or Handshake wrote it, both of which are still there. */
  | 'outdated'
  /** Edited, or running programs that are gone. */
  | 'damaged'
  | 'missing'

/** Throws SETTINGS_INVALID for a file that cannot be read. */
export function conditionOf(target: Target, ledger: readonly LedgerEntry[]): Condition {
  const edit = planAddition(target)
  if (!changes(edit)) return 'current'
  if (!hadAdditions(edit)) return 'missing'
  const entry = ledger.find(({ path }) => path === target.path)
  return entry?.programs.every(existsSync) && !changes(planAddition(entry)) ? 'outdated' : 'damaged'
}
