import type { Agent } from '../agent.ts'

export const withServers: Agent['withServers'] = (servers, { file }) => {
  // A plain `url` means SSE.
  const entries = Object.entries(servers).map(([name, server]) => [
    name,
    'url' in server ? { ...server, url: undefined, httpUrl: server.url } : server,
  ])
  return { arguments: [`--mcp-config=${file}`], content: JSON.stringify({ mcpServers: Object.fromEntries(entries) }) }
}
