import { z } from 'zod'
import type { App } from '../../app.ts'
import { search } from '../../operations/search.ts'
import { resolveSession } from '../../sessions/resolve.ts'
import { Limit, Offset, SessionName } from '../fields.ts'
import { nextPage } from '../paging.ts'
import { type Reply, type Tool, tool } from '../tool.ts'

const Query = z.object({ query: z.string(), limit: Limit, offset: Offset })

async function find(
  app: App,
  { query, limit = 10, offset = 0 }: z.output<typeof Query>,
  scope: { session?: string; agent?: string },
): Promise<Reply> {
  const { items, next, more } = nextPage(
    await search.run(app, { query, ...scope, limit: limit + 1, offset, redact: true }),
    limit,
    offset,
  )
  const lines = items.map(
    ({ sessionId, title, agent, role, messageId, snippet }) =>
      `- ${sessionId} ${JSON.stringify(title ?? '')} (${agent}), ${role}, message ${messageId}: ${snippet}`,
  )
  return {
    text: [...lines, ...more].join('\n') || 'Nothing matches.',
    data: { hits: items, next },
    record: items.length > 0,
  }
}

const searchSession = tool({
  name: 'search_session',
  description: 'Search one session: what was said, commands, paths and errors.',
  input: Query.extend({ title: SessionName }),
  readOnly: true,
  run: async (app, query, { cwd }) =>
    find(app, query, { session: (await resolveSession(app, { session: query.title, cwd })).id }),
})

const searchAllSessions = tool({
  name: 'search_all_sessions',
  description: 'Search every saved session.',
  input: Query.extend({ agent: z.string().optional() }),
  readOnly: true,
  run: (app, query) => find(app, query, { agent: query.agent || undefined }),
})

export const searchTools: Tool[] = [searchSession, searchAllSessions]
