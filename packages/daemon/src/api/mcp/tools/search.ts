import { z } from 'zod'
import type { ToolReply } from '../../../model/tool-reply.ts'
import type { Call } from '../../operations/call.ts'
import type { Api } from '../../operations/index.ts'
import { Limit, Offset, SessionName } from '../fields.ts'
import { listReply, nextPage } from '../paging.ts'
import { type Tool, tool } from '../tool.ts'

const Query = z.object({ query: z.string(), limit: Limit, offset: Offset })

async function find(
  call: Call,
  { query, limit = 10, offset = 0 }: z.output<typeof Query>,
  scope: Partial<Api['search']['input']>,
): Promise<ToolReply> {
  const hits = await call('search', { query, ...scope, limit: limit + 1, offset, redact: true })
  const { items, next, more } = nextPage(hits, limit, offset)
  const lines = items.map(
    ({ sessionId, title, agent, role, messageId, snippet }) =>
      `- ${sessionId} ${JSON.stringify(title ?? '')} (${agent}), ${role}, message ${messageId}: ${snippet}`,
  )
  return listReply([...lines, ...more], 'Nothing matches.', { hits: items, next })
}

const searchSession = tool({
  name: 'search_session',
  description: 'Search one session: what was said, commands, paths and errors.',
  input: Query.extend({ title: SessionName }),
  readOnly: true,
  run: (call, query, { cwd }) => find(call, query, { session: query.title || undefined, latest: true, cwd }),
})

const searchAllSessions = tool({
  name: 'search_all_sessions',
  description: 'Search every saved session.',
  input: Query.extend({ agent: z.string().optional() }),
  readOnly: true,
  run: (call, query) => find(call, query, { agent: query.agent || undefined }),
})

export const searchTools: Tool[] = [searchSession, searchAllSessions]
