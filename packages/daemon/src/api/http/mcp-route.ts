import type { FastifyInstance } from 'fastify'
import { createEndpoint, type Endpoint } from '../mcp/endpoint.ts'
import type { ApiNeeds } from '../operations/index.ts'

export function serveMcp(server: FastifyInstance, needs: ApiNeeds): void {
  let endpoint: Endpoint | undefined
  server.all('/mcp', async ({ method, headers, body, host, url }) => {
    // The SDK and the fetch classes that it needs take memory that a daemon without MCP clients can do without.
    endpoint ??= createEndpoint(needs)
    const fields = Object.entries(headers).map(([name, value]): [string, string] => [name, String(value)])
    return endpoint(new Request(`http://${host}${url}`, { method, headers: fields }), body)
  })
}
