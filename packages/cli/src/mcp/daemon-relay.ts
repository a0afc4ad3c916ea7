import { PassThrough } from 'node:stream'
import { type DaemonRecord, readToken } from '@handshake/core/daemon-process'
import type { Environment } from '@handshake/core/environment'
import { HandshakeError, messageOf } from '@handshake/core/errors'
import type { Home } from '@handshake/core/home'
import { findAgent } from '@handshake/daemon/system/agents/index'
import { isJSONRPCRequest, type JSONRPCMessage, StreamableHTTPClientTransport } from '@modelcontextprotocol/client'
import { StdioServerTransport } from '@modelcontextprotocol/server/stdio'
import { ensureDaemon } from '../connect.ts'
import { unlessStuck } from '../daemon-state.ts'

const INTERNAL_ERROR = -32_603

export interface Relay {
  /** A line that the agent wrote. The answer goes to stdout. */
  take(line: string): void
  /** Starts the daemon if there is none, so that the session is saved even where no hook runs. */
  wakeDaemon(): void
  close(): void
}

/** Relays MCP between stdio and the daemon. The daemon is looked up for each message, so it may restart or move. */
export async function startRelay(
  home: Home,
  env: Environment,
  agentName: string | undefined,
  cwd: string,
): Promise<Relay> {
  const caller = callerOf(agentName, env, cwd)
  let lookup: Promise<DaemonRecord> | undefined
  function findDaemon(): Promise<DaemonRecord> {
    lookup ??= ensureDaemon(home, env).finally(() => {
      lookup = undefined
    })
    return lookup
  }

  const lines = new PassThrough()
  const agent = new StdioServerTransport(lines)
  const daemon = new StreamableHTTPClientTransport(new URL('http://127.0.0.1/mcp'), {
    async fetch(_, init) {
      const { url } = await findDaemon()
      const headers = new Headers(init?.headers)
      headers.set('authorization', `Bearer ${readToken(home)}`)
      headers.set('x-handshake-caller', String(caller))
      const own = new AbortController()
      const signal = AbortSignal.any([own.signal, ...(init?.signal ? [init.signal] : [])])
      return unlessStuck(home, { answer: fetch(`${url}/mcp`, { ...init, headers, signal }), cancel: () => own.abort() })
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

  agent.onerror = (error) => process.stderr.write(`handshake mcp: ${error.name}\n`)
  // An answer or a failure that comes after the agent has gone has no one to go to.
  agent.onmessage = (message) => void relay(message).catch(() => daemon.close())
  daemon.onmessage = (message) => void agent.send(message).catch(() => daemon.close())
  agent.onclose = () => void daemon.close()
  await daemon.start()
  await agent.start()
  return {
    take: (line) => void lines.write(`${line}\n`),
    // The first call meets the same failure, and reports it.
    wakeDaemon: () => void findDaemon().catch(() => undefined),
    close: () => void lines.end(),
  }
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
