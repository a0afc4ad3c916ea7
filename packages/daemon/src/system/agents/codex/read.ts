import { isObject } from '@handshake/core/files'
import { z } from 'zod'
import type { Change } from '../../../model/change.ts'
import { parseTime } from '../../../model/time.ts'
import type { Reader } from '../agent.ts'
import { optionalText } from '../lenient.ts'
import { summaryOf } from '../parts.ts'
import { IMPORT_RECORD, TITLE_RECORD } from './pull.ts'
import { readEvent, resumed, titled } from './read-events.ts'
import { readItem } from './read-items.ts'
import { type Fields, mark, reading, say, Thread, unknown } from './thread.ts'

const Spawned = z.object({ subagent: z.object({ thread_spawn: z.object({ parent_thread_id: z.string() }) }) })
const Header = z.object({
  id: z.string(),
  timestamp: optionalText,
  cwd: optionalText,
  git: z.object({ branch: optionalText }).nullish(),
  source: z.unknown().optional(),
  thread_source: optionalText,
  parent_thread_id: optionalText,
  forked_from_id: optionalText,
  agent_path: optionalText,
  subagent_history_start_ordinal: z.number().nullish(),
})
const TurnContext = z.object({ cwd: optionalText, model: optionalText })
const Compacted = z.object({ message: z.string() })

const SUMMARY_PREAMBLE = /^Another language model started to solve this problem[^\n]*\n/
const INTERNAL_PURPOSE = /guardian|memory|title/
const BOOKKEEPING = new Set(['world_state', 'token_usage_record', 'inter_agent_communication_metadata'])

export function reader(state?: unknown): Reader {
  const thread = Thread.parse(state ?? {})
  return {
    read: (record) => (isObject(record) ? readRecord(thread, record) : unknown('not an object')),
    state: () => structuredClone(thread),
  }
}

function readRecord(thread: Thread, record: Fields): Change[] {
  const { type, payload } = record
  thread.time = parseTime(record.timestamp) ?? thread.time
  if (!isObject(payload)) return readUnwrapped(thread, record)
  if (type === TITLE_RECORD) return titled(payload.title)
  if (type === IMPORT_RECORD) {
    return [{ type: 'facts', importedFrom: { agent: 'claude-code', nativeId: String(payload.session) } }]
  }
  if (isInherited(thread, record.ordinal, payload)) return []
  switch (type) {
    case 'response_item': {
      const changes = readItem(thread, payload, record)
      return changes.some(({ type }) => type === 'entry') ? [...resumed(thread), ...changes] : changes
    }
    case 'event_msg':
      return readEvent(thread, payload)
    case 'session_meta':
      return reading(Header, payload, (header) =>
        thread.id === undefined ? readHeader(thread, header) : readLaterHeader(thread, header, record),
      )
    case 'turn_context':
      return reading(TurnContext, payload, (facts) => [{ type: 'facts', ...facts }, ...resumed(thread)])
    case 'compacted':
      // A provider's own compaction is encrypted and has no message. The turns before it then stand for themselves.
      return reading(Compacted, payload, ({ message }) => {
        const summary = message.replace(SUMMARY_PREAMBLE, '').trim()
        return say(thread, 'system', summary ? [summaryOf(summary)] : [])
      })
    default:
      return BOOKKEEPING.has(String(type)) ? [] : unknown(String(type))
  }
}

/** The earliest rollouts have a bare header and bare items. */
function readUnwrapped(thread: Thread, record: Fields): Change[] {
  if (record.record_type === 'state') return []
  if (record.type !== undefined) return readItem(thread, record, record)
  return thread.id === undefined ? reading(Header, record, (header) => readHeader(thread, header)) : unknown('untyped')
}

function readHeader(thread: Thread, header: z.infer<typeof Header>): Change[] {
  const parent =
    header.parent_thread_id ?? Spawned.safeParse(header.source).data?.subagent.thread_spawn.parent_thread_id
  const facts = { cwd: header.cwd, branch: header.git?.branch, startedAt: parseTime(header.timestamp) }
  thread.id = header.id
  if (header.source === 'exec') thread.headless = true
  if (!parent) return [{ type: 'facts', ...facts, forkedFrom: header.forked_from_id, internal: isInternal(header) }]
  thread.subagent = true
  thread.inheritsUntil = header.subagent_history_start_ordinal ?? undefined
  return [{ type: 'facts', ...facts, parent: { nativeId: parent } }, ...titled(header.agent_path?.split('/').at(-1))]
}

/** A person's thread has the name of a client as its source, or `{ custom }`. */
function isInternal({ source, thread_source: purpose = '' }: z.infer<typeof Header>): boolean {
  return (isObject(source) && ('subagent' in source || 'internal' in source)) || INTERNAL_PURPOSE.test(purpose)
}

/** A later header opens a copy of another thread's history, or is where a fork or rewind leaves its base. */
function readLaterHeader(thread: Thread, header: z.infer<typeof Header>, record: Fields): Change[] {
  // The mark is made on a copy, so later keys are the same in a file that was put back without this header.
  if (thread.last !== undefined) return [mark({ ...thread }, `header:${header.timestamp}`)]
  if (thread.subagent && header.id !== thread.id && record.ordinal === undefined) thread.inheritsUntil = 'own-turn'
  return []
}

function isInherited(thread: Thread, ordinal: unknown, payload: Fields): boolean {
  const { inheritsUntil: end, id = '' } = thread
  if (end === undefined) return false
  // Thread and turn ids are both time-ordered, so a subagent's own turns sort after its id.
  const over =
    end === 'own-turn'
      ? typeof payload.turn_id === 'string' && payload.turn_id > id
      : typeof ordinal !== 'number' || ordinal >= end
  if (over) thread.inheritsUntil = undefined
  return !over
}
