import { blanks, type Equipment } from '../equipment.ts'

export const equipment: Equipment = {
  serverFiles: ['.mcp.json'],
  serverKeys: (project) => [['projects', project, 'mcpServers']],
  skillFolders: ['.claude/skills'],
  addServer: (server) => [
    ...['mcp', 'add', '--scope', 'user', server.name],
    ...('url' in server
      ? [server.url, '--transport', server.transport, ...blanks('--header', server.headers, ': ')]
      : [...blanks('--env', server.variables), '--', ...server.command]),
  ],
}
