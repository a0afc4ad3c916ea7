import { applyChanges } from '../../packages/daemon/src/history/capture/apply.ts'
import { applyHint } from '../../packages/daemon/src/history/capture/liveness.ts'
import type { Agent } from '../../packages/daemon/src/system/agents/agent.ts'
import { openDatabase } from '../../packages/daemon/src/system/store/database.ts'
import { openSession } from '../../packages/daemon/src/system/store/sessions.ts'
import { uuid } from './ids.ts'

export const [SECOND, MINUTE, HOUR] = [1000, 60_000, 3_600_000]
/** A day ago, on a whole second. */
export const START = Math.floor(Date.now() / SECOND) * SECOND - 24 * HOUR

/** A session whose records and hooks are saved in any order. Each is dated so many seconds after `START`. */
export function played(agent: Agent, db = openDatabase(':memory:')) {
  const nativeId = uuid()
  const reader = agent.reader()
  const session = () => openSession(db, agent.name, nativeId, START)
  return {
    db,
    session,
    write(second: number, ...records: object[]) {
      const timestamp = new Date(START + second * SECOND).toISOString()
      const changes = records.flatMap((record) => reader.read({ uuid: uuid(), id: uuid(), timestamp, ...record }))
      applyChanges(db, session(), changes, 0)
      return session()
    },
    hook(second: number, hook_event_name: string, fields: object = {}) {
      const hint = agent.hint({ session_id: nativeId, hook_event_name, ...fields })
      applyHint(db, agent.name, hint, START + second * SECOND)
      return session()
    },
  }
}

const text = (text: string) => [{ type: 'text', text }]

/** Rows as Claude Code 2.1 writes them. */
export const claude = {
  prompt: (content: string, more?: object) => ({ type: 'user', message: { content }, ...more }),
  reply: (said: string) => ({ type: 'assistant', message: { stop_reason: 'end_turn', content: text(said) } }),
  call: () => ({ type: 'assistant', message: { content: [{ type: 'tool_use', id: 'c', name: 'Read' }] } }),
  error: (notice: string, fields: object = {}) => ({
    type: 'assistant',
    isApiErrorMessage: true,
    message: { model: '<synthetic>', content: text(notice) },
    ...fields,
  }),
  limit: (resetsAt: number) =>
    claude.error('Any words', {
      error: 'rate_limit',
      quotaLimits: { status: 'rejected', resetsAt: resetsAt / SECOND },
    }),
  throttle: () =>
    claude.error('API Error: Server is temporarily limiting requests (not your usage limit)', {
      error: 'rate_limit',
      apiErrorIsTransient: true,
    }),
}
