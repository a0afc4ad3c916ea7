import { blanks, type Equipment } from '../equipment.ts'

export const equipment: Equipment = {
  skillFolders: [],
  addServer(server) {
    const add = ['mcp', 'add', server.name]
    if ('url' in server) return [...add, '--url', server.url]
    const [program = '', ...args] = server.command
    const rest = args.length > 0 ? ['--args', ...args] : []
    return [...add, '--command', program, ...blanks('--env', server.variables), ...rest]
  },
}
