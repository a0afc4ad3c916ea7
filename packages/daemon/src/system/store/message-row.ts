import { abridge } from '../../model/abridge.ts'
import type { Message, Role } from '../../model/message.ts'
import { forTokenizer } from '../../model/search-words.ts'
import { type Searchable, searchable } from '../../model/searchable.ts'
import { plausibleTime } from '../../model/time.ts'

/** A message as its table and the search index take it. Flat, so that it is cheap to pass between threads. */
export interface MessageRow extends Searchable {
  role: Role
  time: number | null
  /** Abridged, as JSON. */
  parts: string
  /** Abridging took nothing away. */
  whole: boolean
}

export function toRow(message: Message): MessageRow {
  const { role, time, parts } = message
  const abridged = parts.map(abridge)
  const { said, done } = searchable(message)
  return {
    role,
    time: plausibleTime(time) ?? null,
    parts: JSON.stringify(abridged),
    whole: abridged.every((part, index) => part === parts[index]),
    said: forTokenizer(said),
    done: forTokenizer(done),
  }
}

export function abridgedMessage({ role, parts }: MessageRow): Message {
  return { role, parts: JSON.parse(parts) }
}
