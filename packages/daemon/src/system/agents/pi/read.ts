import { isObject } from '@handshake/core/files'
import { z } from 'zod'
import type { Change, Entry, Facts } from '../../../model/change.ts'
import type { Message } from '../../../model/message.ts'
import { parseTime } from '../../../model/time.ts'
import type { Reader } from '../agent.ts'
import { below } from '../record-chain.ts'
import { idInName } from './locate.ts'
import { meaningOf } from './read-message.ts'
import { Body, Header, Link, RESTORED } from './schema.ts'

const State = z.object({
  /** How many entries have been read. */
  count: z.number().default(0),
  /** How many requests in a row have failed. Pi stores each of its retries as one more. */
  failures: z.number().default(0),
})
type State = z.infer<typeof State>

export function reader(saved: unknown = {}): Reader {
  const state = State.parse(saved)
  return {
    state: () => state,
    read(raw) {
      if (!isObject(raw)) return [{ type: 'unknown', kind: '(no type)' }]
      const header = raw.type === 'session' ? Header.safeParse(raw).data : undefined
      return header ? [headerFacts(header)] : readEntry(state, Link.parse(raw), Body.safeParse(raw).data)
    },
  }
}

function headerFacts({ cwd, timestamp, modelId, parentSession, branchedFrom }: Header): Facts {
  const forkedFrom = idInName(parentSession ?? branchedFrom ?? '')
  return { type: 'facts', cwd, model: modelId, startedAt: parseTime(timestamp), forkedFrom }
}

function readEntry(state: State, link: Link, body: Body | undefined): Change[] {
  const time = parseTime(link.timestamp)
  const name = `entry_${state.count++}_${time ?? 0}`
  if (!body) return [...entriesFor(link, name, []), { type: 'unknown', kind: link.type }]

  const { messages, status } = meaningOf(body, name, { time, failures: state.failures })
  const repeated = state.failures > 0 && status?.status === 'error'
  if (status) state.failures = status.status === 'error' ? state.failures + 1 : 0

  const timed = repeated ? [] : messages.map((message) => ({ ...message, time }))
  const changes: Change[] = [...factsOf(body), ...entriesFor(link, name, timed)]
  if (status && time) changes.push({ type: 'status', ...status, time })
  const blocks = body.type === 'message' && 'content' in body.message ? body.message.content : []
  if (blocks.some(({ type }) => type === 'unknown')) changes.push({ type: 'unknown', kind: 'block' })
  return changes
}

/**
 * Pi gives the entries of a version 1 file random ids when it next opens it. So messages are keyed by what that leaves
 * alone, their order and time, and an entry's id only marks the place after them, for its children to find.
 */
function entriesFor({ id, parentId }: Link, name: string, messages: readonly Message[]): Entry[] {
  const parent = below(parentId)
  const entries = messages.map(
    (message, index): Entry => ({
      type: 'entry',
      key: `${name}.${index}`,
      from: index === 0 ? parent : undefined,
      message,
    }),
  )
  return id ? [...entries, { type: 'entry', key: id, from: below(entries.at(-1)?.key) ?? parent }] : entries
}

function factsOf(body: Body): Facts[] {
  if (body.type === 'model_change') return [{ type: 'facts', model: body.modelId }]
  if (body.type === 'session_info' && body.name) return [{ type: 'facts', title: { text: body.name, by: 'user' } }]
  if (body.type !== 'message' || body.message.role !== 'assistant') return []
  return body.message.provider === RESTORED.provider ? [] : [{ type: 'facts', model: body.message.model }]
}
