import { createMcpHandler } from '@modelcontextprotocol/server'
import { z } from 'zod'
import type { ApiNeeds } from '../operations/index.ts'
import { backingOf } from './backing.ts'
import type { Client } from './calling-session.ts'
import { createMcpServer } from './server.ts'

/** A `Client`, as a query string. */
const CallerHeader = z.object({
  agent: z.string().optional(),
  cwd: z.string().startsWith('/').optional(),
  nativeId: z.string().optional(),
  parentPid: z.coerce.number().int().optional(),
})

export type Endpoint = (request: Request, body: unknown) => Promise<Response>

export function createEndpoint(needs: ApiNeeds): Endpoint {
  const handler = createMcpHandler(({ requestInfo }) => createMcpServer(backingOf(needs, clientOf(requestInfo))), {
    onerror: (err) => needs.log.warn({ err }, 'an MCP request was refused'),
  })
  return (request, parsedBody) => handler.fetch(request, { parsedBody })
}

function clientOf(request: Request | undefined): Client {
  const fields = Object.fromEntries(new URLSearchParams(request?.headers.get('x-handshake-caller') ?? ''))
  return CallerHeader.safeParse(fields).data ?? {}
}
