import { basename } from 'node:path'
import { z } from 'zod'
import type { Hit } from '../../../history/search/search.ts'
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
  const caveat = hits[0]?.partial ? ['Nothing holds every word. These are the best partial matches.'] : []
  return listReply([...caveat, ...items.map(lineOf), ...more], 'Nothing matches.', { hits: items, next })
}

function lineOf({
  kind,
  sessionId,
  newestSessionId,
  title,
  agent,
  project,
  role,
  by,
  messageId,
  source,
  live,
  missing,
  snippet,
}: Hit): string {
  const facts = [
    sessionId && `${sessionId} ${JSON.stringify(title ?? '')} (${agent})`,
    newestSessionId !== sessionId && `carried on in ${newestSessionId}`,
    project && `in ${basename(project)}`,
    kind === 'message' ? `${by === 'handshake' ? by : role}, message ${messageId}` : (source ?? kind),
    !live && 'no longer current',
    missing.length > 0 && `without ${missing.join(' ')}`,
  ]
  return `- ${facts.filter(Boolean).join(', ')}: ${snippet}`
}

const searchSession = tool({
  name: 'search_session',
  description: 'Search one session.',
  input: Query.extend({ title: SessionName }),
  readOnly: true,
  run: (call, query, { cwd }) => find(call, query, { session: query.title || undefined, latest: true, cwd }),
})

const searchAllSessions = tool({
  name: 'search_all_sessions',
  description: 'Search all sessions and notes.',
  input: Query.extend({ agent: z.string().optional(), project: z.string().optional() }),
  readOnly: true,
  run: (call, query) => find(call, query, { agent: query.agent || undefined, project: query.project || undefined }),
})

export const searchTools: Tool[] = [searchSession, searchAllSessions]
