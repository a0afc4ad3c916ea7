import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { type Environment, folderFrom, userHome } from '@handshake/core/environment'
import { glance } from '@handshake/core/user-file'
import type { Installer } from '@handshake/hooks/install/installation'
import { SERVER_NAME } from '@handshake/hooks/install/server-entry'
import { pluginSource } from './plugin.ts'

export const installer: Installer = ({ env, hook, server }) => {
  const folder = configFolder(env)
  const configFolders = [folder, join(userHome(env), '.opencode'), folderFrom(env, 'OPENCODE_CONFIG_DIR', '.opencode')]
  const inEach = (...names: string[]): string[] =>
    configFolders.flatMap((each) => names.map((name) => join(each, name)))
  return {
    folder,
    additions: [
      {
        kind: 'own-file',
        path: pluginPath(env),
        purpose: 'plugin',
        content: pluginSource(hook),
      },
      {
        kind: 'server-entry',
        path: configFile(folder),
        format: 'jsonc',
        under: ['mcp'],
        fields: { type: 'local', command: server },
      },
    ],
    skills: {
      folder: join(folder, 'skills'),
      alsoReads: [
        ...inEach('skill', 'skills'),
        ...['.claude', '.agents'].map((each) => join(userHome(env), each, 'skills')),
      ],
      commands: inEach('command', 'commands'),
    },
    notes: [
      'Once it has a plugin, OpenCode 1.x waits at start until it has fetched its own plugin package from npm. ' +
        'Offline that can take over a minute, which npm_config_offline=true avoids.',
    ],
  }
}

export function pluginPath(env: Environment): string {
  return join(configFolder(env), 'plugins', 'handshake.js')
}

export function configFolder(env: Environment): string {
  return join(folderFrom(env, 'XDG_CONFIG_HOME', '.config'), 'opencode')
}

/** OpenCode merges these files, so one that already has a server of this name, whoever's it is, is the one to look at. */
function configFile(folder: string): string {
  const usual = join(folder, 'opencode.json')
  const files = [join(folder, 'opencode.jsonc'), usual, join(folder, 'config.json')]
  const namesServer = new RegExp(`^(?!\\s*//).*"${SERVER_NAME}"\\s*:`, 'm')
  return files.find((path) => namesServer.test(glance(path))) ?? files.find((path) => existsSync(path)) ?? usual
}
