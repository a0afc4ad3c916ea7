import { z } from 'zod'
import type { App } from '../../app.ts'
import { driftSince, latestWithFiles } from '../../checkpoints/latest.ts'
import { describeDrift } from '../../drift/describe.ts'
import { renderBrief } from '../../handoff/brief.ts'
import { gather, redactedHandoff } from '../../handoff/gather.ts'
import type { Session } from '../../model/session.ts'
import { sessions } from '../../operations/sessions.ts'
import { resolveSession } from '../../sessions/resolve.ts'
import { Limit, Offset, SessionName } from '../fields.ts'
import { nextPage } from '../paging.ts'
import { type Reply, type Tool, tool } from '../tool.ts'

const listSessions = tool({
  name: 'list_sessions',
  description: 'List saved sessions of all agents, newest first.',
  input: z.object({ agent: z.string().optional(), limit: Limit, offset: Offset }),
  readOnly: true,
  async run(app, { agent, limit = 20, offset = 0 }) {
    const { items, next, more } = nextPage(
      await sessions.run(app, { agent: agent || undefined, limit: limit + 1, offset }),
      limit,
      offset,
    )
    const lines = items.map(
      ({ id, agent, title, cwd, status, statusReason, updatedAt }) =>
        `- ${id} ${JSON.stringify(title ?? '')} (${agent}, ${statusReason ?? status}, ${updatedAt}, ${cwd ?? 'no directory'})`,
    )
    return {
      text: [...lines, ...more].join('\n') || 'No sessions are saved.',
      data: { sessions: items, next },
      record: items.length > 0,
    }
  },
})

async function briefOf(app: App, session: Session): Promise<Reply> {
  const handoff = redactedHandoff(await gather(app, session)).value
  const { sessionId, title, agent, status, pending } = handoff
  return { text: renderBrief(handoff), data: { sessionId, title, agent, status, pending }, record: true }
}

const generateBrief = tool({
  name: 'generate_brief',
  description: "A session's brief: goal, state, decisions, to-dos and git state.",
  input: z.object({ title: SessionName }),
  readOnly: true,
  run: async (app, { title }, { cwd }) => briefOf(app, await resolveSession(app, { session: title, cwd })),
})

const restoreSession = tool({
  name: 'restore_session',
  description: 'Pick up a session here: its brief, and how the files have changed since. Changes nothing.',
  input: z.object({ title: SessionName }),
  readOnly: true,
  async run(app, { title }, { cwd }) {
    const session = await resolveSession(app, { session: title, cwd })
    const [brief, { drift, problem }] = await Promise.all([
      briefOf(app, session),
      driftSince(app, latestWithFiles(app.db, session), { cwd }),
    ])
    const lines = drift
      ? describeDrift(drift)
      : [`The files could not be compared: ${problem ?? 'no snapshot was saved.'}`]
    return {
      text: `${brief.text}\n## Drift\n\n${lines.join('\n') || 'The working tree matches the last checkpoint.'}`,
      data: {
        ...brief.data,
        drift: drift && { ...drift, changed: drift.changed.slice(0, 50), unknown: drift.unknown.slice(0, 20) },
      },
      record: true,
    }
  },
})

export const sessionTools: Tool[] = [listSessions, generateBrief, restoreSession]
