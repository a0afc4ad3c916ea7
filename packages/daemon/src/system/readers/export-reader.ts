import type { Entry } from '../../model/change.ts'
import { MessageRecord } from '../../model/export/format.ts'
import type { Message } from '../../model/message.ts'
import type { Reader } from '../agents/agent.ts'
import { compiled } from '../agents/compiled.ts'

/** The raw records of an imported session are its exports' message lines. Databases hold this name. */
export const IMPORTED_FORMAT = 'parcel'

const recordIn = compiled(MessageRecord)

export function exportReader(): Reader {
  return { state: () => undefined, read: (record) => [entryOf(record)] }
}

export function entryOf(record: unknown): Entry & { message: Message } {
  return checkedEntry(recordIn(record) ?? MessageRecord.parse(record))
}

export function checkedEntry({ key, role, time, parts }: MessageRecord): Entry & { message: Message } {
  return { type: 'entry', key, message: { role, time, parts }, revises: true }
}
