import { isObject } from '@handshake/core/files'
import type { RawCopy } from '../agent.ts'
import { parseRecords, toLines } from '../records.ts'
import { MISSING_BASE_RECORD, TITLE_RECORD } from './pull.ts'

/** The bytes of a saved rollout, without the records that Handshake added. Each of those is a batch of its own. */
export function* savedRollout(copy: RawCopy): Generator<Buffer> {
  const [first] = copy.batches()
  const [header] = parseRecords(first ?? Buffer.alloc(0))
  const based = isObject(header) && isObject(header.payload) && isObject(header.payload.history_base)
  yield* based ? flatten(ownBatches(copy)) : ownBatches(copy)
}

export function savedTitle(copy: RawCopy): string | undefined {
  let title: unknown
  for (const batch of copy.batches()) {
    const [record] = isAdded(batch, TITLE_RECORD) ? parseRecords(batch) : []
    if (isObject(record) && isObject(record.payload)) title = record.payload.title
  }
  return typeof title === 'string' ? title : undefined
}

function* ownBatches(copy: RawCopy): Generator<Buffer> {
  for (const batch of copy.batches()) {
    if (!isAdded(batch, TITLE_RECORD) && !isAdded(batch, MISSING_BASE_RECORD)) yield batch
  }
}

function isAdded(batch: Buffer, type: string): boolean {
  return batch.toString('latin1', 0, 64).startsWith(`{"type":"${type}"`)
}

/** Makes one file of a fork or rewind and its bases, which may be gone too. Its header replaces the oldest base's. */
function* flatten(batches: Iterable<Buffer>): Generator<Buffer> {
  let seen = 0
  let ordinal = 0
  for (const batch of batches) {
    const records = [...parseRecords(batch)].filter(isObject).filter(() => ++seen !== 2)
    yield toLines(records.map((record) => ({ ...withoutBase(record), ordinal: ordinal++ })))
  }
}

function withoutBase(record: Record<string, unknown>): object {
  const { type, payload } = record
  if (type !== 'session_meta' || !isObject(payload)) return record
  return { ...record, payload: { ...payload, history_base: undefined } }
}
