import { join } from 'node:path'
import { folderFrom } from '@handshake/core/environment'
import type { Installer } from '@handshake/hooks/install/installation'
import { pluginSource } from './plugin.ts'

export const installer: Installer = ({ env, hook }) => {
  const folder = join(folderFrom(env, 'XDG_CONFIG_HOME', '.config'), 'opencode')
  return {
    folder,
    additions: [
      {
        kind: 'own-file',
        path: join(folder, 'plugins', 'handshake.js'),
        purpose: 'plugin',
        content: pluginSource(hook),
      },
    ],
    notes: [
      'Once it has a plugin, OpenCode waits at start until it has fetched its own plugin package from npm. ' +
        'Offline that can take over a minute, which npm_config_offline=true avoids.',
    ],
  }
}
