import { build } from '@handshake/core/build'
import { type CallToolResult, McpServer } from '@modelcontextprotocol/server'
import type { App } from '../app.ts'
import { toFailure } from '../http/failure.ts'
import { registerContext } from './context-resources.ts'
import { presentFailure, toResult } from './reply.ts'
import type { Caller } from './tool.ts'
import { tools } from './tools/index.ts'

const INSTRUCTIONS =
  'Handshake saves every coding session on this machine, in every agent. Use it to checkpoint or hand off this session ("save progress", "wrap up": checkpoint_session with a topic), to pick up earlier work ("pick up where I left off": resume_handoff), to search past sessions, and to share a project\'s context.'

/** Made afresh for each request: the server keeps no state, so a client outlives any restart of the daemon. */
export function createMcpServer(app: App, caller: Omit<Caller, 'meta'>): McpServer {
  const fixed = { listChanged: false }
  const server = new McpServer(
    { name: 'handshake', version: build.version },
    { instructions: INSTRUCTIONS, capabilities: { tools: fixed, prompts: fixed, resources: fixed } },
  )

  for (const { name, description, input, readOnly, run } of tools) {
    const annotations = readOnly
      ? { readOnlyHint: true }
      : { readOnlyHint: false, destructiveHint: false, openWorldHint: false }
    server.registerTool(
      name,
      { description, inputSchema: input, annotations },
      async (values, { mcpReq }): Promise<CallToolResult> => {
        try {
          app.config()
          return toResult(await run(app, values, { ...caller, meta: mcpReq._meta ?? {} }))
        } catch (error) {
          const failure = toFailure(error)
          if (failure.code === 'INTERNAL') app.log.error({ err: error, tool: name }, 'a tool failed')
          return { isError: true, content: [{ type: 'text', text: presentFailure(failure) }] }
        }
      },
    )
  }
  registerContext(server, app, caller)
  return server
}
