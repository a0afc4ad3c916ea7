import { isDeepStrictEqual } from 'node:util'
import { applyFacts, applyPrepared } from '../../history/capture/apply.ts'
import { prepare } from '../../history/capture/prepare.ts'
import type { Entry } from '../../model/change.ts'
import type { CheckpointRecord, SessionRecord } from '../../model/export/format.ts'
import { type Session, TITLE_LENGTH } from '../../model/session.ts'
import { oneLine } from '../../model/text.ts'
import { parseRecords } from '../../system/agents/records.ts'
import { checkedEntry, entryOf, IMPORTED_FORMAT } from '../../system/readers/export-reader.ts'
import { receiveBases } from '../../system/store/bases.ts'
import { checkpointById, putCheckpoint } from '../../system/store/checkpoints.ts'
import { addChunk } from '../../system/store/chunks.ts'
import { decompress } from '../../system/store/compression.ts'
import type { Database } from '../../system/store/database.ts'
import { messageById } from '../../system/store/messages.ts'
import type { Index } from '../../system/store/search-index.ts'
import { placeOfEntry } from '../../system/store/tree.ts'
import { unabridger } from '../../system/store/whole-messages.ts'
import { digestOf } from './mark.ts'
import type { Batch, Stage } from './stage.ts'

export const NO_FILES = 'Only the latest snapshot comes with an export.'

export interface Messages {
  stage: Stage
  batches: readonly Batch[]
  /** The key that the first one follows. */
  after: string | null
  /** Whether they replace the content of those already here. */
  revising: boolean
  index: Index
}

/** Adds the messages that a session lacks, each after its own parent, and says how many. It may move the head. */
export function mergeMessages(db: Database, session: Session, messages: Messages): number {
  const { stage, batches, after, revising, index } = messages
  const unabridge = unabridger(db, session.id)
  let previous = after
  let added = 0
  for (const { extent, size, records } of batches) {
    const brotli = stage.get(extent)
    const news: Entry[] = []
    const entries = records?.map(checkedEntry) ?? Array.from(parseRecords(decompress({ brotli, size })), entryOf)
    for (const entry of entries) {
      const place = placeOfEntry(db, session.id, entry.key)
      const saved = place ? messageById(db, place) : undefined
      if (!saved) added++
      // An empty one stands for a record that could not be read.
      const revises = revising && entry.message.parts.length > 0
      if (!saved || (revises && !isDeepStrictEqual(unabridge(saved).parts, entry.message.parts)))
        news.push({ ...entry, from: previous ? { at: 'after', key: previous } : { at: 'start' } })
      previous = entry.key
    }
    if (news.length === 0) continue
    const chunk = { session: session.id, format: IMPORTED_FORMAT, generation: 0, readerState: null, size, brotli }
    applyPrepared(db, session, prepare(news), addChunk(db, chunk), index)
  }
  return added
}

export function adoptFacts(session: Session, record: SessionRecord): void {
  const { cwd, branch, model, title, titleSource, parentNativeId, parentCallId, forkedFrom, startedAt } = record
  const parent = parentNativeId ? { nativeId: parentNativeId, callId: parentCallId ?? undefined } : undefined
  applyFacts(session, { cwd: cwd ?? undefined, parent })
  const updatedAt = Math.min(record.updatedAt, Date.now())
  // Not its first message's time: a copy began later than the turns that it inherited, and its thread depends on when.
  Object.assign(session, { branch, model, forkedFrom, updatedAt, startedAt: Math.min(startedAt, Date.now()) })
  if (session.titleSource !== 'name')
    Object.assign(session, { title: title && oneLine(title, TITLE_LENGTH), titleSource })
}

/** Says how many were new. `files` is a stored snapshot, and the checkpoint that it belongs to. */
export function mergeCheckpoints(
  db: Database,
  session: Session,
  records: readonly CheckpointRecord[],
  files: { checkpoint: string; snapshot: string; bases?: string[] } | undefined,
): number {
  let added = 0
  for (const { type: _, id: given, inherited, head, ...notes } of records) {
    const snapshot = files?.checkpoint === given ? files.snapshot : null
    // The origin, when it is here, has its own.
    if (inherited && session.restoredHead !== null && !snapshot) continue
    const id = checkpointIdIn(db, session, inherited ? inheritedId(session, given) : given)
    if (!checkpointById(db, id)) added++
    putCheckpoint(db, {
      ...notes,
      id,
      session: session.id,
      head: head === null ? null : (placeOfEntry(db, session.id, head) ?? session.head),
      createdAt: Math.min(notes.createdAt, Date.now()),
      snapshot,
      problem: snapshot ? null : NO_FILES,
    })
    if (snapshot) receiveBases(db, id, [given, ...(files?.bases ?? [])])
  }
  return added
}

export function inheritedId(session: Session, given: string): string {
  return digestOf([session.id, given]).slice(0, 8)
}

/** A checkpoint keeps its id unless another session's has it. Then it gets another, the same one every time. */
function checkpointIdIn(db: Database, session: Session, id: string): string {
  const owner = checkpointById(db, id)?.session ?? session.id
  return owner === session.id ? id : checkpointIdIn(db, session, digestOf([session.id, id]).slice(0, 8))
}
