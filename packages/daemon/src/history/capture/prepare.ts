import type { Change, Entry, Facts } from '../../model/change.ts'
import { type MessageRow, toRow } from '../../system/store/message-row.ts'

export interface PreparedEntry extends Omit<Entry, 'message'> {
  row: MessageRow | undefined
}

export type PreparedChange = PreparedEntry | Exclude<Change, Entry>

/** Does what can be done for some changes without the store: messages become rows, and repeated facts go. */
export function prepare(changes: readonly Change[]): PreparedChange[] {
  const stated = new Map<string, unknown>()
  const prepared: PreparedChange[] = []
  for (const change of changes) {
    if (change.type === 'entry') {
      const { type, key, from, revises, message } = change
      prepared.push({ type, key, from, revises, row: message && toRow(message) })
    } else if (change.type !== 'facts' || restate(stated, change)) prepared.push(change)
  }
  return prepared
}

/** Notes some facts, and says whether any of them differs from what was stated before. */
function restate(stated: Map<string, unknown>, facts: Facts): boolean {
  const news = Object.entries(facts).filter(([name, value]) => value !== undefined && value !== stated.get(name))
  for (const [name, value] of news) stated.set(name, value)
  return news.length > 0
}
