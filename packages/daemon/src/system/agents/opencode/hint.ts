import { z } from 'zod'
import type { CallerClues, Hint, News } from '../agent.ts'
import { AWAITS_PERMISSION, newsOf } from '../hooks.ts'
import { Json } from './json.ts'
import * as v1 from './v1/hint.ts'
import * as v2 from './v2/hint.ts'

const Payload = z.object({
  type: z.string(),
  sessionID: z.string().min(1),
  directory: z.string().optional(),
  properties: Json.catch({}),
})

const ASKED: News = { event: 'activity', status: 'waiting', reason: 'question' }
const ANSWERED: News = { event: 'activity', status: 'running' }

const COMMON_EVENTS: Record<string, News> = {
  'session.started': { event: 'start', tell: (text) => text, isNew: true },
  'session.resumed': { event: 'start', tell: (text) => text, isNew: false },
  'session.closed': { event: 'end', status: 'stopped' },
  'permission.asked': AWAITS_PERMISSION,
  'question.asked': ASKED,
  'form.created': ASKED,
  'permission.replied': ANSWERED,
  'question.replied': ANSWERED,
  'form.replied': ANSWERED,
  'form.cancelled': ANSWERED,
}

export function hint(payload: unknown): Hint | undefined {
  const event = Payload.safeParse(payload).data
  if (!event) return undefined
  const { type, sessionID, directory, properties } = event
  const news = v1.newsIn(type, properties) ?? v2.newsIn(type, properties) ?? newsOf(type, COMMON_EVENTS)
  return { nativeId: sessionID, cwd: directory, event: 'activity', ...news }
}

/** Only 2.x names the session. For 1.x, the plugin adds it to the call's input. */
export function callerId({ meta }: CallerClues): string | undefined {
  return z.string().safeParse(meta['ai.opencode/sessionID']).data
}
