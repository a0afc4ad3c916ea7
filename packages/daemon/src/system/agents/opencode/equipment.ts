import { blanks, type Equipment } from '../equipment.ts'
import type { Flavour } from './flavour.ts'

export function equipmentOf({ configFiles, dotFolders }: Flavour): Equipment {
  const inEach = (names: string[]): string[] =>
    dotFolders.toReversed().flatMap((folder) => names.map((name) => `${folder}/${name}`))
  return {
    serverFiles: [...configFiles, ...inEach(configFiles)],
    // Where 2.x writes them.
    serverKeys: () => [['mcp', 'servers']],
    skillFolders: [...inEach(['skills', 'skill']), '.claude/skills', '.agents/skills'],
    addServer: (server) => [
      ...['mcp', 'add', server.name],
      ...('url' in server
        ? ['--url', server.url, ...blanks('--header', server.headers)]
        : [...blanks('--env', server.variables), '--', ...server.command]),
    ],
  }
}
