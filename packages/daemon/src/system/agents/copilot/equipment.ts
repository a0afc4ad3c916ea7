import type { Agent } from '../agent.ts'
import { blanks, type Equipment } from '../equipment.ts'

export const equipment: Equipment = {
  serverFiles: ['.mcp.json', '.github/mcp.json'],
  skillFolders: ['.github/skills', '.agents/skills', '.claude/skills'],
  addServer: (server) => [
    ...['mcp', 'add', server.name],
    ...('url' in server
      ? [server.url, '--transport', server.transport, ...blanks('--header', server.headers, ': ')]
      : [...blanks('--env', server.variables), '--', ...server.command]),
  ],
}

export const withServers: Agent['withServers'] = (servers, { file }) => {
  const entries = Object.entries(servers).map(([name, server]) => [
    name,
    { type: 'url' in server ? 'http' : 'local', ...server, tools: ['*'] },
  ])
  return {
    arguments: [`--additional-mcp-config=@${file}`],
    content: JSON.stringify({ mcpServers: Object.fromEntries(entries) }),
  }
}
