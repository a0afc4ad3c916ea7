// An object passes between threads with the names of its fields, which doubles what the commonest changes cost.
import type { MessageRow } from '../../system/store/message-row.ts'
import type { ParsedBatch } from './parse-batch.ts'
import type { PreparedChange, PreparedEntry } from './prepare.ts'

type Fields<T, Names extends (keyof T)[]> = { [Index in keyof Names]: T[Names[Index]] }
type FlatMessage = [
  ...Fields<PreparedEntry, ['key', 'from', 'revises']>,
  ...Fields<MessageRow, ['role', 'time', 'parts', 'whole', 'said', 'done']>,
]
/** A number is a time at which the session was running. */
type FlatChange = FlatMessage | number | PreparedChange

export type FlatBatch = Omit<ParsedBatch, 'changes'> & { changes: FlatChange[] }

export function flatten(batch: ParsedBatch): FlatBatch {
  return { ...batch, changes: batch.changes.map(flatChange) }
}

export function unflatten(batch: FlatBatch): ParsedBatch {
  return { ...batch, changes: batch.changes.map(wholeChange) }
}

function flatChange(change: PreparedChange): FlatChange {
  if (change.type === 'status' && change.status === 'running' && !change.reason) return change.time
  if (change.type !== 'entry' || !change.row) return change
  const { role, time, parts, whole, said, done } = change.row
  return [change.key, change.from, change.revises, role, time, parts, whole, said, done]
}

function wholeChange(change: FlatChange): PreparedChange {
  if (typeof change === 'number') return { type: 'status', status: 'running', time: change }
  if (!Array.isArray(change)) return change
  const [key, from, revises, role, time, parts, whole, said, done] = change
  return { type: 'entry', key, from, revises, row: { role, time, parts, whole, said, done } }
}
