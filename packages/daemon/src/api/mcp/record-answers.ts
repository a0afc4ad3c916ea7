// Run by the build. `handshake mcp` gives these answers itself, so that a starting agent does not wait for the daemon.
import {
  CLIENT_CAPABILITIES_META_KEY,
  createMcpHandler,
  PROTOCOL_VERSION_META_KEY,
  SUPPORTED_PROTOCOL_VERSIONS,
} from '@modelcontextprotocol/server'
import { z } from 'zod'
import { createMcpServer } from './server.ts'

/** The protocols in which each request names its version, and there is no `initialize`. */
const SELF_CONTAINED = ['2026-07-28']
const LISTS = ['tools/list', 'prompts/list', 'resources/templates/list']

const Answer = z.object({ result: z.unknown().nonoptional() })

/** The server's results that never change, by method and, where that matters, protocol version. */
export async function recordAnswers(): Promise<Record<string, unknown>> {
  const refuse = (): Promise<never> => Promise.reject(new Error('This answer depends on the daemon.'))
  const handler = createMcpHandler(() => createMcpServer({ call: refuse, runTool: refuse }))

  async function ask(method: string, params: object, version?: string): Promise<unknown> {
    const headers = {
      accept: 'application/json, text/event-stream',
      'content-type': 'application/json',
      ...(version && { 'mcp-protocol-version': version, 'mcp-method': method }),
    }
    const body = JSON.stringify({ jsonrpc: '2.0', id: 1, method, params })
    const response = await handler.fetch(new Request('http://127.0.0.1/mcp', { method: 'POST', headers, body }))
    // It may come as an event.
    const [message = ''] = /\{.*\}/.exec(await response.text()) ?? []
    return Answer.parse(JSON.parse(message)).result
  }
  const initialize = (protocolVersion: string): Promise<unknown> =>
    ask('initialize', { protocolVersion, capabilities: {}, clientInfo: { name: 'build', version: '1' } })

  const answers: Record<string, unknown> = { initialize: await initialize('any other') }
  for (const version of SUPPORTED_PROTOCOL_VERSIONS) answers[`initialize ${version}`] = await initialize(version)
  for (const method of LISTS) answers[method] = await ask(method, {})
  for (const version of SELF_CONTAINED) {
    const _meta = { [PROTOCOL_VERSION_META_KEY]: version, [CLIENT_CAPABILITIES_META_KEY]: {} }
    for (const method of ['server/discover', ...LISTS])
      answers[`${method} ${version}`] = await ask(method, { _meta }, version)
  }
  await handler.close()
  return answers
}
