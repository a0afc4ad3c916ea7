import type { Agent } from '../agent.ts'
import { mcpServersJson } from '../mcp-servers.ts'

// The variable for system settings would work too, but would displace an administrator's policy.
export const withServers: Agent['withServers'] = (servers, { file }) => ({
  env: { GEMINI_CLI_SYSTEM_DEFAULTS_PATH: file },
  content: mcpServersJson(servers),
})
