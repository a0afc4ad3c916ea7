import { randomBytes } from 'node:crypto'
import { pathToFileURL } from 'node:url'
import { v7 as timeOrderedId } from 'uuid'
import type { History, Prompt, Reply } from '../../../model/history.ts'
import { blockOf, dataUrl } from './content.ts'
import { type Line, writeCall } from './write-calls.ts'

export interface NewThread {
  id: string
  cwd: string
  provider: string
  branch: string | undefined
  startedAt: Date
}

/**
 * The records of a new rollout. The model gets only response items and the screen only events, so everything is said
 * twice. The file is paginated because the screen shows no commands from a legacy one.
 */
export function rolloutRecords(thread: NewThread, history: History): object[] {
  const timestamp = thread.startedAt.toISOString()
  const header: Line = {
    type: 'session_meta',
    payload: {
      id: thread.id,
      session_id: thread.id,
      timestamp,
      cwd: thread.cwd,
      originator: 'handshake',
      cli_version: '0.0.0',
      source: 'cli',
      model_provider: thread.provider,
      history_mode: 'paginated',
      git: { branch: thread.branch },
    },
  }
  const cwdUrl = pathToFileURL(thread.cwd).href
  const ofIds = { msecs: thread.startedAt.getTime(), random: randomBytes(16) }
  const turns = turnsOf(history).map((steps, seq) => turnLines(thread, cwdUrl, timeOrderedId({ ...ofIds, seq }), steps))
  const lines = [header, ...turns.flat()]
  return lines.map(({ type, payload, handshake }, ordinal) => ({ timestamp, ordinal, type, payload, handshake }))
}

function turnsOf(history: History): History[] {
  const turns: History[] = []
  for (const step of history) {
    const turn = turns.at(-1)
    if (turn && step.role === 'assistant') turn.push(step)
    else turns.push([step])
  }
  return turns
}

type Show = (item: object) => Line

function turnLines(thread: NewThread, cwdUrl: string, turnId: string, steps: History): Line[] {
  const event = (type: string, fields: object): Line => ({
    type: 'event_msg',
    payload: { type, turn_id: turnId, ...fields },
  })
  let items = 0
  const show: Show = (item) =>
    event('item_completed', {
      thread_id: thread.id,
      item: { id: `${turnId}-${items++}`, ...item },
      completed_at_ms: thread.startedAt.getTime(),
    })
  return [
    event('task_started', {}),
    ...steps.flatMap((step) => (step.role === 'user' ? promptLines(step, show) : replyLines(step, show, cwdUrl))),
    event('task_complete', { last_agent_message: null }),
  ]
}

function promptLines({ parts }: Prompt, show: Show): Line[] {
  const texts = parts.flatMap((part) => (part.type === 'text' ? part.text : []))
  const images = parts.flatMap((part) => (part.type === 'image' ? { type: 'image', image_url: dataUrl(part) } : []))
  const content = [...images, { type: 'text', text: texts.join('\n\n'), text_elements: [] }]
  return [message('user', parts.map(blockOf)), show({ type: 'UserMessage', content })]
}

function replyLines({ text, calls }: Reply, show: Show, cwdUrl: string): Line[] {
  const written = calls.map((call) => writeCall(call, cwdUrl))
  const said = text
    ? [
        show({ type: 'AgentMessage', content: [{ type: 'Text', text }] }),
        message('assistant', [{ type: 'output_text', text }]),
      ]
    : []
  return [
    ...said,
    ...written.map(({ request }) => request),
    ...written.flatMap(({ item, response }) => [show(item), response]),
  ]
}

function message(role: string, content: object[]): Line {
  return { type: 'response_item', payload: { type: 'message', role, content } }
}
