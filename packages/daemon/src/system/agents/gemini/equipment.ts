import { blanks, type Equipment } from '../equipment.ts'

export const equipment: Equipment = {
  serverFiles: ['.gemini/settings.json'],
  skillFolders: ['.gemini/skills', '.agents/skills'],
  addServer: (server) => [
    ...['mcp', 'add', '--scope', 'user', server.name],
    ...('url' in server
      ? [server.url, '--transport', server.transport, ...blanks('--header', server.headers, ': ')]
      : [...server.command.slice(0, 1), ...blanks('--env', server.variables), '--', ...server.command.slice(1)]),
  ],
}
