import { z } from 'zod'
import { describeDrift } from '../../../history/drift/describe.ts'
import type { ToolReply } from '../../../model/tool-reply.ts'
import type { Api } from '../../operations/index.ts'
import { Limit, Offset, SessionName } from '../fields.ts'
import { listReply, nextPage } from '../paging.ts'
import { type Tool, tool } from '../tool.ts'

const listSessions = tool({
  name: 'list_sessions',
  description: 'List sessions of all agents, newest first.',
  input: z.object({ agent: z.string().optional(), limit: Limit, offset: Offset }),
  readOnly: true,
  async run(call, { agent, limit = 20, offset = 0 }) {
    const sessions = await call('sessions', { agent: agent || undefined, limit: limit + 1, offset })
    const { items, next, more } = nextPage(sessions, limit, offset)
    const lines = items.map(
      ({ id, agent, title, cwd, status, statusReason, updatedAt }) =>
        `- ${id} ${JSON.stringify(title ?? '')} (${agent}, ${statusReason ?? status}, ${updatedAt}, ${cwd ?? 'no directory'})`,
    )
    return listReply([...lines, ...more], 'No sessions are saved.', { sessions: items, next })
  },
})

function briefReply({ handoff, brief }: Api['handoff']['output']): ToolReply {
  const { sessionId, title, agent, status, pending } = handoff
  return { text: brief, data: { sessionId, title, agent, status, pending }, record: true }
}

const generateBrief = tool({
  name: 'generate_brief',
  description: "A session's goal, state, decisions and to-dos.",
  input: z.object({ title: SessionName }),
  readOnly: true,
  run: async (call, { title }, { cwd }) => briefReply(await call('handoff', { session: title, cwd })),
})

const restoreSession = tool({
  name: 'restore_session',
  description: 'Pick up a session: its brief and file changes since. Read-only.',
  input: z.object({ title: SessionName }),
  readOnly: true,
  async run(call, { title }, { cwd }) {
    const described = await call('handoff', { session: title, cwd })
    const brief = briefReply(described)
    const { drift, problem } = await call('drift', { session: described.handoff.sessionId, cwd })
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
