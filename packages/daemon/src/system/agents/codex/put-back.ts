import { isObject } from '@handshake/core/files'
import { isShallow } from '../../../model/json.ts'
import type { RawCopy } from '../agent.ts'
import { parseRecords, toLines } from '../records.ts'
import { UNREADABLE_RECORD } from './compressed-file.ts'
import { baseOf, findBase, firstLine } from './history-base.ts'
import { IMPORT_RECORD, MISSING_BASE_RECORD, TITLE_RECORD } from './pull.ts'

const ADDED = [TITLE_RECORD, IMPORT_RECORD, MISSING_BASE_RECORD, UNREADABLE_RECORD]
/** Takes the place of a later header, at which Codex would cut the model's history, so that ordinals stay as they were. */
const FILLER = { type: 'event_msg', payload: { type: 'token_count', info: null } }

/**
 * A saved rollout as it goes back into a Codex home. Codex's databases hold byte offsets into the file, so it is the
 * same bytes, unless it is a fork or rewind whose earlier history is gone too.
 */
export function savedRollout(copy: RawCopy, home: string): Iterable<Buffer> {
  const [first] = pulledBatches(copy)
  if (!first || !baseOf(firstLine(first))) return pulledBatches(copy)
  for (const batch of pulledBatches(copy)) {
    const base = baseOf(firstLine(batch))
    if (base && !findBase(home, base)) return flattened(pulledBatches(copy))
  }
  return ownFile(pulledBatches(copy), firstLine(first))
}

export function savedTitle(copy: RawCopy): string | undefined {
  let title: unknown
  for (const batch of copy.batches()) {
    const [record] = isAdded(batch, TITLE_RECORD) ? parseRecords(batch) : []
    if (isObject(record) && isObject(record.payload)) title = record.payload.title
  }
  return typeof title === 'string' ? title : undefined
}

/** Leaves out the records that Handshake added, each of which is a batch of its own. */
function* pulledBatches(copy: RawCopy): Generator<Buffer> {
  for (const batch of copy.batches()) if (!ADDED.some((type) => isAdded(batch, type))) yield batch
}

export function standsAlone(batch: Buffer): boolean {
  return ADDED.some((type) => isAdded(batch, type)) || firstLine(batch).includes('"session_meta"')
}

function isAdded(batch: Buffer, type: string): boolean {
  return batch.toString('latin1', 0, 64).startsWith(`{"type":"${type}"`)
}

/** The thread's own file starts where its header comes for the second time. */
function* ownFile(batches: Iterable<Buffer>, header: Buffer): Generator<Buffer> {
  let headers = 0
  for (const batch of batches) {
    if (firstLine(batch).equals(header)) headers++
    if (headers >= 2) yield batch
  }
}

/** One file that needs no other. The thread's header replaces the oldest base's, which is the second record. */
function* flattened(batches: Iterable<Buffer>): Generator<Buffer> {
  let seen = 0
  let ordinal = 0
  const renumbered = (record: Record<string, unknown>): object => {
    const { type, payload, timestamp } = record
    if (type !== 'session_meta' || !isObject(payload)) return { ...record, ordinal: ordinal++ }
    if (ordinal > 0) return { timestamp, ordinal: ordinal++, ...FILLER }
    return { ...record, ordinal: ordinal++, payload: { ...payload, history_base: undefined } }
  }
  for (const batch of batches) {
    const records = [...parseRecords(batch)].filter(isObject).filter((record) => ++seen !== 2 && isShallow(record))
    yield toLines(records.map(renumbered))
  }
}
