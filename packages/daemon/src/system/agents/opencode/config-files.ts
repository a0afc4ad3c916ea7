import { join, resolve } from 'node:path'
import { type Environment, userHome } from '@handshake/core/environment'
import { worktreeRoot } from '../../git/project.ts'
import { foldersDownTo } from '../instruction-files.ts'
import { configFolder, type Flavour, variable } from './flavour.ts'

/** The settings files that apply in a directory, weakest first. */
export function configFiles(flavour: Flavour, env: Environment, cwd: string): string[] {
  const within = (folder: string): string[] => flavour.configFiles.map((name) => join(folder, name))
  const project = foldersDownTo(cwd, worktreeRoot(cwd))
  const [file, folder] = [env[variable(flavour, 'CONFIG')], env[variable(flavour, 'CONFIG_DIR')]]
  return [
    join(configFolder(flavour, env), 'config.json'),
    ...within(configFolder(flavour, env)),
    ...(file ? [resolve(cwd, file)] : []),
    ...project.flatMap(within),
    ...[...project, userHome(env)].flatMap((each) => flavour.dotFolders.flatMap((name) => within(join(each, name)))),
    ...(folder ? within(resolve(cwd, folder)) : []),
  ]
}
