import { z } from 'zod'
import type { CallerClues, Hint } from '../agent.ts'
import { Json } from './json.ts'
import * as v1 from './v1/hint.ts'
import * as v2 from './v2/hint.ts'

const Payload = z.object({
  type: z.string(),
  sessionID: z.string().min(1),
  directory: z.string().optional(),
  properties: Json.catch({}),
})

export function hint(payload: unknown): Hint | undefined {
  const event = Payload.safeParse(payload).data
  if (!event) return undefined
  const { type, sessionID, directory, properties } = event
  const news = commonNews(type) ?? v1.newsIn(type, properties) ?? v2.newsIn(type, properties)
  return { nativeId: sessionID, cwd: directory, event: 'activity', ...news }
}

function commonNews(type: string): Partial<Hint> | undefined {
  switch (type) {
    case 'session.started':
    case 'session.resumed':
      return { event: 'start', tell: (text) => text, isNew: type === 'session.started' }
    case 'session.closed':
      return { event: 'end', status: 'stopped' }
    case 'permission.asked':
      return { status: 'waiting', reason: 'permission' }
    case 'question.asked':
    case 'form.created':
      return { status: 'waiting', reason: 'question' }
    case 'permission.replied':
    case 'question.replied':
    case 'form.replied':
    case 'form.cancelled':
      return { status: 'running' }
    default:
      return undefined
  }
}

/** Only 2.x names the session. For 1.x, the plugin adds it to the call's input. */
export function callerId({ meta }: CallerClues): string | undefined {
  return z.string().safeParse(meta['ai.opencode/sessionID']).data
}
