import type { Change, Entry, Facts } from '../../model/change.ts'
import { type MessageRow, toRow } from '../../system/store/message-row.ts'

export interface PreparedEntry extends Omit<Entry, 'message'> {
  row: MessageRow | undefined
}

export type PreparedChange = PreparedEntry | Exclude<Change, Entry>

/** Does what can be done for some changes without the store: messages become rows, and repeated facts go. */
export function prepare(changes: readonly Change[]): PreparedChange[] {
  const prepared: PreparedChange[] = []
  changes.forEach(preparingInto(prepared))
  return prepared
}

/** The same, for changes that come one at a time. */
export function preparingInto(prepared: PreparedChange[]): (change: Change) => void {
  const stated = new Map<string, unknown>()
  return (change) => {
    if (change.type === 'entry') {
      const { type, key, from, revises, message } = change
      prepared.push({ type, key, from, revises, row: message && toRow(message) })
    } else if (change.type !== 'facts' || restate(stated, change)) prepared.push(change)
  }
}

/** Notes some facts, and says whether any of them differs from what was stated before. */
function restate(stated: Map<string, unknown>, facts: Facts): boolean {
  let isNews = false
  for (const name in facts) {
    const value: unknown = Reflect.get(facts, name)
    if (value === undefined || value === stated.get(name)) continue
    stated.set(name, value)
    isNews = true
  }
  return isNews
}
