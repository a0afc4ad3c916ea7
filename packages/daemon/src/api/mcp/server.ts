import { build } from '@handshake/core/build'
import { type CallToolResult, McpServer } from '@modelcontextprotocol/server'
import type { Call } from '../operations/call.ts'
import { registerContext } from './context-resources.ts'
import type { Tool } from './tool.ts'
import { listedSchema } from './tool-listing.ts'
import { tools } from './tools/index.ts'

const INSTRUCTIONS =
  'Handshake saves every coding session on this machine, in every agent. Use it to checkpoint or hand off this session ("save progress", "wrap up": checkpoint_session with a topic), to pick up earlier work ("pick up where I left off": resume_handoff), to search past sessions, and to share a project\'s context.'

/** What the server needs only once something is called. */
export interface Backing {
  call: Call
  cwd?: string
  runTool(tool: Tool, values: Record<string, unknown>, meta: Record<string, unknown>): Promise<CallToolResult>
}

/** Made afresh for each request: the server keeps no state, so a client outlives any restart of the daemon. */
export function createMcpServer({ call, cwd, runTool }: Backing): McpServer {
  const fixed = { listChanged: false }
  const server = new McpServer(
    { name: 'handshake', version: build.version },
    { instructions: INSTRUCTIONS, capabilities: { tools: fixed, prompts: fixed, resources: fixed } },
  )

  for (const tool of tools) {
    const { name, description, input, readOnly } = tool
    const annotations = readOnly
      ? { readOnlyHint: true }
      : { readOnlyHint: false, destructiveHint: false, openWorldHint: false }
    const listed = (): Record<string, unknown> => listedSchema(input)
    const inputSchema = { '~standard': { ...input['~standard'], jsonSchema: { input: listed, output: listed } } }
    server.registerTool(name, { description, inputSchema, annotations }, (values, { mcpReq }) =>
      runTool(tool, values, mcpReq._meta ?? {}),
    )
  }
  registerContext(server, call, { cwd })
  return server
}
