import type { Agent } from '../agent.ts'

export const withServers: Agent['withServers'] = (servers, { file }) => {
  const entries = Object.entries(servers).map(([name, server]) => [
    name,
    { type: 'url' in server ? 'http' : 'stdio', ...server },
  ])
  return {
    // As two arguments, the option would take every later one for another file.
    arguments: [`--mcp-config=${file}`],
    content: JSON.stringify({ mcpServers: Object.fromEntries(entries) }),
  }
}
