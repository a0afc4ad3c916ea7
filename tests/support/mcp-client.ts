import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client'
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio'
import { onTestFinished } from 'vitest'
import { readToken } from '../../packages/core/src/daemon-process.ts'
import { locateHome } from '../../packages/core/src/home.ts'
import { HANDSHAKE, type Sandbox } from './sandbox.ts'

type Options = ConstructorParameters<typeof Client>[1]

/** The SDK's own client, on `handshake mcp` in the sandbox's project. */
export function overStdio(box: Sandbox, args: string[] = [], options?: Options) {
  const server = { command: process.execPath, args: [HANDSHAKE, 'mcp', ...args], env: box.env, cwd: box.project }
  return connected(new StdioClientTransport(server), options)
}

export async function overHttp(box: Sandbox, options?: Options) {
  const { url } = await box.json(['daemon', 'start'])
  const headers = { authorization: `Bearer ${readToken(locateHome(box.env))}` }
  return connected(new StreamableHTTPClientTransport(new URL('/mcp', url), { requestInit: { headers } }), options)
}

async function connected(transport: Parameters<Client['connect']>[0], options?: Options) {
  const client = new Client({ name: 'test', version: '1' }, options)
  await client.connect(transport)
  onTestFinished(() => client.close())
  async function call(name: string, values: Record<string, unknown> = {}, _meta?: Record<string, unknown>) {
    const { content, structuredContent, isError } = await client.callTool({ name, arguments: values, _meta })
    return {
      text: content.map((block) => ('text' in block ? block.text : '')).join(''),
      data: structuredContent,
      isError,
    }
  }
  return { client, call }
}
