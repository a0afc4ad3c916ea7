import type { RawCopy } from '../agent.ts'
import { parseRecords } from '../records.ts'
import type { Json } from './json.ts'
import { RawRecord } from './records.ts'
import type { SessionFile } from './v1/compose.ts'
import type { Whole } from './v1/rows.ts'
import { MessageInfo, SessionInfo } from './v1/schema.ts'

/** A session as it last stood, from its raw records. Damaged rows stay out, since one would fail the whole import. */
export function reassemble(copy: RawCopy): SessionFile {
  const { source } = copy
  const messages = new Map<string, Whole>()
  let session: Json = {}
  let revert: Json | undefined

  for (const batch of copy.batches()) {
    for (const raw of parseRecords(batch)) {
      const record = RawRecord.safeParse(raw).data
      if (record?.type === 'session') session = record.info
      if (record?.type === 'undo') revert = record.revert
      if (record?.type === 'redo' || record?.type === 'removal') revert = undefined
      if (record?.type === 'removal') {
        const ids = [...messages.keys()]
        for (const id of ids.slice(ids.indexOf(record.after ?? '') + 1)) messages.delete(id)
      }
      if (record?.type === 'message') {
        const id = MessageInfo.safeParse(record.info).data?.id
        if (id) messages.set(id, { info: record.info, parts: record.parts.filter((part) => !('damaged' in part)) })
      }
    }
  }

  // It is not archived again, so that OpenCode lists it.
  const time = {
    created: SessionInfo.safeParse(session).data?.time.created ?? source.updatedAt,
    updated: source.updatedAt,
  }
  return {
    info: { slug: source.nativeId, ...session, id: source.nativeId, revert, time },
    messages: [...messages.values()],
  }
}
