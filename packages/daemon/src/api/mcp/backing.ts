import type { CallToolResult } from '@modelcontextprotocol/server'
import { recogniseProject } from '../../history/projects/recognise.ts'
import type { LookupNeeds } from '../../history/sessions/resolve.ts'
import { findAgent } from '../../system/agents/index.ts'
import { type Call, callOperation } from '../operations/call.ts'
import { toFailure } from '../operations/failure.ts'
import type { ApiNeeds } from '../operations/index.ts'
import { type Client, type Clues, callingSession } from './calling-session.ts'
import { presentFailure, toResult } from './reply.ts'
import type { Backing } from './server.ts'
import type { Caller } from './tool.ts'

/** The daemon's operations, as one client reaches them. */
export function backingOf(needs: ApiNeeds, client: Client): Backing {
  const call: Call = (name, input) => callOperation(needs, name, input)
  return {
    call,
    cwd: client.cwd,
    async runTool({ name, run }, values, meta): Promise<CallToolResult> {
      try {
        await recogniseProject(needs, client.cwd)
        return toResult(await run(call, values, callerOf(needs, { ...client, meta })))
      } catch (error) {
        const failure = toFailure(error)
        if (failure.code === 'INTERNAL') needs.log.error({ err: error, tool: name }, 'a tool failed')
        return { isError: true, content: [{ type: 'text', text: presentFailure(failure) }] }
      }
    },
  }
}

function callerOf(needs: LookupNeeds, clues: Clues): Caller {
  return {
    agent: clues.agent,
    cwd: clues.cwd,
    nativeId: () => findAgent(clues.agent ?? '')?.callerId?.(clues, needs.env),
    sessionId: async (agent) => (await callingSession(needs, clues, agent)).id,
  }
}
