import { blanks, type Equipment } from '../equipment.ts'

export const equipment: Equipment = {
  serverFiles: ['opencode.json', 'opencode.jsonc', '.opencode/opencode.json', '.opencode/opencode.jsonc'],
  // Where 2.x writes them.
  serverKeys: () => [['mcp', 'servers']],
  skillFolders: ['.opencode/skills', '.opencode/skill', '.claude/skills', '.agents/skills'],
  addServer: (server) => [
    ...['mcp', 'add', server.name],
    ...('url' in server
      ? ['--url', server.url, ...blanks('--header', server.headers)]
      : [...blanks('--env', server.variables), '--', ...server.command]),
  ],
}
