import { HandshakeError } from '@handshake/core/errors'
import { z } from 'zod'
import type { McpServer } from '../../../model/config/launch-settings.ts'
import type { Agent } from '../agent.ts'

const Content = z.looseObject({ mcp: z.record(z.string(), z.unknown()).optional() })

export const withServers: Agent['withServers'] = (servers, { env }) => {
  const content = parseContent(env.OPENCODE_CONFIG_CONTENT || '{}')
  const added = Object.fromEntries(Object.entries(servers).map(([name, server]) => [name, entryOf(server)]))
  return { env: { OPENCODE_CONFIG_CONTENT: JSON.stringify({ ...content, mcp: { ...content.mcp, ...added } }) } }
}

function entryOf(server: McpServer): object {
  if ('url' in server) return { type: 'remote', url: server.url, enabled: true }
  return { type: 'local', command: [server.command, ...server.args], environment: server.env, enabled: true }
}

function parseContent(text: string): z.infer<typeof Content> {
  try {
    return Content.parse(JSON.parse(text))
  } catch {
    throw new HandshakeError(
      'MCP_UNSUPPORTED',
      'MCP servers cannot be added to OPENCODE_CONFIG_CONTENT, which is not a JSON object.',
      'Write it as plain JSON, without comments.',
    )
  }
}
