import type { FastifyInstance } from 'fastify'
import type { App } from '../app.ts'
import type { Endpoint } from '../mcp/endpoint.ts'

export function serveMcp(server: FastifyInstance, app: App): void {
  let endpoint: Promise<Endpoint> | undefined
  server.all('/mcp', async ({ method, headers, body, host, url }) => {
    // The SDK and the fetch classes that it needs take memory that a daemon without MCP clients can do without.
    endpoint ??= import('../mcp/endpoint.ts').then(({ createEndpoint }) => createEndpoint(app))
    const fields = Object.entries(headers).map(([name, value]): [string, string] => [name, String(value)])
    return (await endpoint)(new Request(`http://${host}${url}`, { method, headers: fields }), body)
  })
}
