import { basename, join } from 'node:path'
import { type Environment, userHome } from '@handshake/core/environment'
import { filesAt, type InstructionFile } from '../instruction-files.ts'
import { entriesOf } from '../native-files.ts'
import { KILO } from './flavour.ts'

const MODES = ['code', 'architect', 'ask', 'debug', 'orchestrator']

/** The rule files of Kilo's editor extension, which the CLI loads too, whichever mode they were written for. */
export function ruleFiles(cwd: string, env: Environment): InstructionFile[] {
  const inProject = (suffix: string): string[] => [
    ...rulesIn(cwd, `rules${suffix}`),
    join(cwd, `.kilocoderules${suffix}`),
  ]
  return filesAt([
    ...rulesIn(userHome(env), 'rules'),
    ...inProject(''),
    ...MODES.flatMap((mode) => inProject(`-${mode}`)),
  ])
}

/** Of two files with one name, that in `.kilo` counts. */
function rulesIn(parent: string, name: string): string[] {
  const paths = KILO.dotFolders
    .map((folder) => join(parent, folder, name))
    .flatMap((folder) => entriesOf(folder).map((entry) => join(folder, entry.name)))
    .filter((path) => path.endsWith('.md'))
  return [...new Map(paths.map((path) => [basename(path), path])).values()]
}
