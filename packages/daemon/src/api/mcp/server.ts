import { build } from '@handshake/core/build'
import { type CallToolResult, McpServer } from '@modelcontextprotocol/server'
import { recogniseProject } from '../../history/projects/recognise.ts'
import type { LookupNeeds } from '../../history/sessions/resolve.ts'
import { findAgent } from '../../system/agents/index.ts'
import { type Call, callOperation } from '../operations/call.ts'
import { toFailure } from '../operations/failure.ts'
import type { ApiNeeds } from '../operations/index.ts'
import { type Client, type Clues, callingSession } from './calling-session.ts'
import { registerContext } from './context-resources.ts'
import { presentFailure, toResult } from './reply.ts'
import type { Caller } from './tool.ts'
import { tools } from './tools/index.ts'

const INSTRUCTIONS =
  'Handshake saves every coding session on this machine, in every agent. Use it to checkpoint or hand off this session ("save progress", "wrap up": checkpoint_session with a topic), to pick up earlier work ("pick up where I left off": resume_handoff), to search past sessions, and to share a project\'s context.'

/** Made afresh for each request: the server keeps no state, so a client outlives any restart of the daemon. */
export function createMcpServer(needs: ApiNeeds, client: Client): McpServer {
  const call: Call = (name, input) => callOperation(needs, name, input)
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
          await recogniseProject(needs, client.cwd)
          return toResult(await run(call, values, callerOf(needs, { ...client, meta: mcpReq._meta ?? {} })))
        } catch (error) {
          const failure = toFailure(error)
          if (failure.code === 'INTERNAL') needs.log.error({ err: error, tool: name }, 'a tool failed')
          return { isError: true, content: [{ type: 'text', text: presentFailure(failure) }] }
        }
      },
    )
  }
  registerContext(server, call, client)
  return server
}

function callerOf(needs: LookupNeeds, clues: Clues): Caller {
  return {
    agent: clues.agent,
    cwd: clues.cwd,
    nativeId: () => findAgent(clues.agent ?? '')?.callerId?.(clues, needs.env),
    sessionId: async (agent) => (await callingSession(needs, clues, agent)).id,
  }
}
