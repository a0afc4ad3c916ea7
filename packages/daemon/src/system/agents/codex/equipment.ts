import { blanks, type Equipment } from '../equipment.ts'

/** The only header that its command can set. */
const isAuthorization = (header: string): boolean => header.toLowerCase() === 'authorization'

export const equipment: Equipment = {
  serverFiles: ['.codex/config.toml'],
  skillFolders: ['.agents/skills', '.codex/skills'],
  addServer: (server) => [
    ...['mcp', 'add', server.name],
    ...('url' in server
      ? ['--url', server.url, ...(server.headers.some(isAuthorization) ? ['--bearer-token-env-var', '<variable>'] : [])]
      : [...blanks('--env', server.variables), '--', ...server.command]),
  ],
}
