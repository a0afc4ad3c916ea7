import { z } from 'zod'
import type { Change, Entry, Facts } from '../../../model/change.ts'
import type { Message } from '../../../model/message.ts'
import { textOf } from '../../../model/message.ts'
import { head } from '../../../model/text.ts'
import { parseTime } from '../../../model/time.ts'
import type { Reader } from '../agent.ts'
import { statusAt } from '../parts.ts'
import { isOwn, Owner } from './owner.ts'
import { meaningOf } from './read-message.ts'
import { Envelope, Event, isHousekeeping } from './schema.ts'
import { NAMED, type Naming } from './workspace.ts'

const OPENING_LENGTH = 30
const KEY_LENGTH = 100
const FORKED_FROM = /^Forked from .*?\(([\da-f-]{36})\) as /s

const State = Owner.extend({
  /** The key of the latest entry. */
  last: z.string().optional(),
  /** How the first prompt begins. */
  opening: z.string().optional(),
})
type State = z.infer<typeof State>

export function reader(saved: unknown = {}): Reader {
  const state = State.parse(saved)
  return {
    state: () => state,
    read(raw) {
      const envelope = Envelope.safeParse(raw).data ?? { type: '(no type)' }
      if (!isOwn(state, envelope)) return []
      const event = Event.safeParse(raw).data
      if (!event) return isHousekeeping(envelope.type) ? [] : [{ type: 'unknown', kind: envelope.type }]
      return readEvent(state, event, envelope)
    },
  }
}

function readEvent(state: State, event: Event, { id, timestamp }: z.infer<typeof Envelope>): Change[] {
  const time = parseTime(timestamp)
  const { message, status } = meaningOf(event, time, state.agentId !== undefined)
  if (message?.role === 'user') state.opening ??= openingOf(textOf(message))
  const isRewind = event.type === 'session.info' && event.data.infoType === 'rewind'
  const key = head(id ?? `${event.type} ${timestamp}`, KEY_LENGTH)
  const entries = message || isRewind ? [entryFor(state, key, message && { ...message, time })] : []
  const facts = factsOf(state, event)
  return [...(facts ? [{ type: 'facts' as const, ...facts }] : []), ...entries, ...statusAt(time, status)]
}

/**
 * A rewind replaces the file with a shorter one, which is read from its start. Each entry names the one before it in the
 * file, so the first new one leaves what was taken out on an abandoned branch.
 */
function entryFor(state: State, key: string, message: Message | undefined): Entry {
  const { last } = state
  state.last = key
  return { type: 'entry', key, from: last ? { at: 'after', key: last } : { at: 'start' }, message }
}

function factsOf(state: State, { type, data }: Event): Omit<Facts, 'type'> | undefined {
  switch (type) {
    case 'session.start':
      return { ...data.context, startedAt: state.agentId ? undefined : parseTime(data.startTime) }
    case 'session.resume':
      return data.context
    case 'session.context_changed':
      return data
    case 'session.info':
      return data.infoType === 'fork' ? { forkedFrom: FORKED_FROM.exec(data.message)?.[1] } : undefined
    case 'assistant.message':
      return { model: data.model }
    case 'subagent.started':
      return data.agentDescription ? { title: { text: data.agentDescription, by: 'agent' } } : undefined
    case NAMED:
      return { title: titleOf(state, data) }
    default:
      return undefined
  }
}

/** Until Copilot has thought of a name, it uses the first prompt. */
function titleOf({ opening }: State, { name, user_named }: Naming): Facts['title'] {
  if (!name) return undefined
  if (user_named) return { text: name, by: 'user' }
  return opening === undefined || opening === openingOf(name) ? undefined : { text: name, by: 'agent' }
}

function openingOf(text: string): string {
  return head(text.replace(/\s+/g, ''), OPENING_LENGTH)
}
