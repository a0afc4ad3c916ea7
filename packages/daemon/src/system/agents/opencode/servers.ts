import type { Environment } from '@handshake/core/environment'
import { HandshakeError } from '@handshake/core/errors'
import { z } from 'zod'
import type { McpServer } from '../../../model/config/launch-settings.ts'
import type { RunAdditions } from '../agent.ts'
import { type Flavour, variable } from './flavour.ts'

const Content = z.looseObject({ mcp: z.record(z.string(), z.unknown()).optional() })

export function withServers(
  flavour: Flavour,
  servers: Readonly<Record<string, McpServer>>,
  env: Environment,
): RunAdditions {
  const holder = variable(flavour, 'CONFIG_CONTENT')
  const content = parseContent(holder, env[holder] || '{}')
  const added = Object.fromEntries(Object.entries(servers).map(([name, server]) => [name, entryOf(server)]))
  return { env: { [holder]: JSON.stringify({ ...content, mcp: { ...content.mcp, ...added } }) } }
}

function entryOf(server: McpServer): object {
  if ('url' in server) return { type: 'remote', url: server.url, enabled: true }
  return { type: 'local', command: [server.command, ...server.args], environment: server.env, enabled: true }
}

function parseContent(holder: string, text: string): z.infer<typeof Content> {
  try {
    return Content.parse(JSON.parse(text))
  } catch {
    throw new HandshakeError(
      'MCP_UNSUPPORTED',
      `MCP servers cannot be added to ${holder}, which is not a JSON object.`,
      'Write it as plain JSON, without comments.',
    )
  }
}
