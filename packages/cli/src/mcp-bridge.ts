import { readToken } from '@handshake/core/daemon-process'
import type { Environment } from '@handshake/core/environment'
import { HandshakeError, messageOf } from '@handshake/core/errors'
import type { Home } from '@handshake/core/home'
import { findAgent } from '@handshake/daemon/system/agents/index'
import { isJSONRPCRequest, type JSONRPCMessage, StreamableHTTPClientTransport } from '@modelcontextprotocol/client'
import { StdioServerTransport } from '@modelcontextprotocol/server/stdio'
import { ensureDaemon } from './connect.ts'
import { unlessStuck } from './daemon-state.ts'

const INTERNAL_ERROR = -32_603

/** Relays MCP between stdio and the daemon. The daemon is looked up for each message, so it may restart or move. */
export async function bridge(home: Home, env: Environment, agentName: string | undefined, cwd: string): Promise<void> {
  const caller = callerOf(agentName, env, cwd)
  const agent = new StdioServerTransport()
  const daemon = new StreamableHTTPClientTransport(new URL('http://127.0.0.1/mcp'), {
    async fetch(_, init) {
      const { url } = await ensureDaemon(home, env)
      const headers = new Headers(init?.headers)
      headers.set('authorization', `Bearer ${readToken(home)}`)
      headers.set('x-handshake-caller', String(caller))
      return unlessStuck(home, (signal) => fetch(`${url}/mcp`, { ...init, headers, signal }), init?.signal)
    },
  })

  async function relay(message: JSONRPCMessage): Promise<void> {
    try {
      await daemon.send(message)
    } catch (error) {
      const text = error instanceof HandshakeError ? `${error.message} ${error.remedy}` : messageOf(error)
      if (isJSONRPCRequest(message))
        await agent.send({ jsonrpc: '2.0', id: message.id, error: { code: INTERNAL_ERROR, message: text } })
    }
  }

  agent.onmessage = (message) => void relay(message)
  agent.onerror = (error) => process.stderr.write(`handshake mcp: ${error.name}\n`)
  // An answer that comes after the agent has gone has no one to go to.
  daemon.onmessage = (message) => void agent.send(message).catch(() => daemon.close())
  agent.onclose = () => void daemon.close()
  await daemon.start()
  await agent.start()
}

function callerOf(agent: string | undefined, env: Environment, cwd: string): URLSearchParams {
  const variable = findAgent(agent ?? '')?.callerVariable
  const nativeId = variable && env[variable]
  return new URLSearchParams({
    ...(agent && { agent }),
    ...(nativeId && { nativeId }),
    cwd,
    parentPid: String(process.ppid),
  })
}
