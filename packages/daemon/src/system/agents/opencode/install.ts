import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { type Environment, folderFrom, userHome } from '@handshake/core/environment'
import { glance } from '@handshake/core/user-file'
import type { Installer } from '@handshake/hooks/install/installation'
import { SERVER_NAME } from '@handshake/hooks/install/server-entry'
import { configFolder, type Flavour, variable } from './flavour.ts'
import { pluginSource } from './plugin.ts'

export const installerOf =
  (flavour: Flavour): Installer =>
  ({ env, hook, server }) => {
    const folder = configFolder(flavour, env)
    const configFolders = [
      folder,
      ...flavour.dotFolders.flatMap((name) => [
        join(userHome(env), name),
        folderFrom(env, variable(flavour, 'CONFIG_DIR'), name),
      ]),
    ]
    const inEach = (...names: string[]): string[] =>
      configFolders.flatMap((each) => names.map((name) => join(each, name)))
    return {
      folder,
      additions: [
        {
          kind: 'own-file',
          path: pluginPath(flavour, env),
          purpose: 'plugin',
          content: pluginSource(flavour, hook),
        },
        {
          kind: 'server-entry',
          path: configFile(flavour, folder),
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
        `Once it has a plugin, ${flavour.label}${flavour.mayBeV2 ? ' 1.x' : ''} waits at start until it has fetched its own plugin package from npm. ` +
          'Offline that can take over a minute, which npm_config_offline=true avoids.',
      ],
    }
  }

export function pluginPath(flavour: Flavour, env: Environment): string {
  return join(configFolder(flavour, env), 'plugins', 'handshake.js')
}

/** OpenCode merges these files, so one that already has a server of this name, whoever's it is, is the one to look at. */
function configFile({ name, configFiles }: Flavour, folder: string): string {
  const usual = join(folder, `${name}.json`)
  const files = ['config.json', ...configFiles].toReversed().map((file) => join(folder, file))
  const namesServer = new RegExp(`^(?!\\s*//).*"${SERVER_NAME}"\\s*:`, 'm')
  return files.find((path) => namesServer.test(glance(path))) ?? files.find((path) => existsSync(path)) ?? usual
}
