import { createMcpHandler } from '@modelcontextprotocol/server'
import { z } from 'zod'
import type { App } from '../app.ts'
import { createMcpServer } from './server.ts'
import type { Caller } from './tool.ts'

/** What `handshake mcp` knows of the agent that started it, as a query string. */
const CallerHeader = z.object({
  agent: z.string().optional(),
  cwd: z.string().startsWith('/').optional(),
  parentPid: z.coerce.number().int().optional(),
})

export type Endpoint = (request: Request, body: unknown) => Promise<Response>

export function createEndpoint(app: App): Endpoint {
  const handler = createMcpHandler(({ requestInfo }) => createMcpServer(app, callerOf(requestInfo)), {
    onerror: (err) => app.log.warn({ err }, 'an MCP request was refused'),
  })
  return (request, parsedBody) => handler.fetch(request, { parsedBody })
}

function callerOf(request: Request | undefined): Omit<Caller, 'meta'> {
  const fields = Object.fromEntries(new URLSearchParams(request?.headers.get('x-handshake-caller') ?? ''))
  return CallerHeader.safeParse(fields).data ?? {}
}
