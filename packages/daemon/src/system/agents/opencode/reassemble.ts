import type { RawCopy, Source } from '../agent.ts'
import { parseRecords } from '../records.ts'
import type { Json } from './json.ts'
import { RawRecord, type Revert } from './records.ts'
import { MessageInfo } from './v1/schema.ts'

const CONVERSATION: unknown[] = ['user', 'assistant', 'shell']

type SavedMessage = Extract<RawRecord, { type: 'message' | 'session_message' }>

/** A session as it last stood. */
export interface SavedSession {
  source: Source
  /** Its own row in each version that it has been in. */
  info: { session?: Json; session_v2?: Json }
  messages: Map<string, SavedMessage>
  revert?: Revert
}

/** Plays a session's raw records. Damaged rows stay out, since one would fail the whole import. */
export function reassemble({ source, batches }: Pick<RawCopy, 'source' | 'batches'>): SavedSession {
  const session: SavedSession = { source, info: {}, messages: new Map() }
  for (const record of recordsIn(batches())) play(record, session)
  return session
}

/** Whether the conversation went on under 2.x. An upgrade alone adds only bookkeeping. */
export function wentOnInV2(copy: RawCopy): boolean {
  for (const record of recordsIn(copy.batches())) {
    if (record.type === 'session_message' && CONVERSATION.includes(record.message.type)) return true
  }
  return false
}

function* recordsIn(batches: Iterable<Buffer>): Generator<RawRecord> {
  for (const batch of batches) {
    for (const raw of parseRecords(batch)) {
      const record = RawRecord.safeParse(raw).data
      if (record) yield record
    }
  }
}

function play(record: RawRecord, session: SavedSession): void {
  const { messages } = session
  switch (record.type) {
    case 'session':
    case 'session_v2':
      session.info[record.type] = record.info
      break
    case 'message': {
      const id = MessageInfo.safeParse(record.info).data?.id
      if (id) messages.set(id, { ...record, parts: record.parts.filter((part) => !('damaged' in part)) })
      break
    }
    case 'session_message':
      if (!('damaged' in record.message)) messages.set(String(record.message.id), record)
      break
    case 'undo':
      session.revert = record.revert
      break
    case 'redo':
      session.revert = undefined
      break
    case 'removal': {
      session.revert = undefined
      const ids = [...messages.keys()]
      if (record.after && !messages.has(record.after)) break
      for (const id of ids.slice(ids.indexOf(record.after ?? '') + 1)) messages.delete(id)
    }
  }
}
