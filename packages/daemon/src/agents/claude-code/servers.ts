import type { Agent } from '../agent.ts'
import { mcpServersJson } from '../mcp-servers.ts'

export const withServers: Agent['withServers'] = (servers, { file }) => ({
  // As two arguments, the option would take every later one for another file.
  arguments: [`--mcp-config=${file}`],
  content: mcpServersJson(servers),
})
