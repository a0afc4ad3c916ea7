import { existsSync } from 'node:fs'
import type { LedgerEntry } from './ledger.ts'
import { changes, type Edit, hadAdditions, planAddition } from './plan.ts'

export type Condition =
  /** As `setup` would write it now. */
  | 'current'
  /** As an earlier setup wrote it, and running programs that are still there. */
  | 'outdated'
  /** Edited, or running programs that are gone. */
  | 'damaged'
  | 'missing'

/** Judges a file by the edit that `setup` would make to it now. */
export function conditionOf(edit: Edit, ledger: readonly LedgerEntry[]): Condition {
  if (!changes(edit)) return 'current'
  if (!hadAdditions(edit)) return 'missing'
  const entry = ledger.find(({ path }) => path === edit.path)
  return entry?.programs.every(existsSync) && !changes(planAddition(entry)) ? 'outdated' : 'damaged'
}
