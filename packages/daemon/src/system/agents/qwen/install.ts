import { join } from 'node:path'
import { userHome } from '@handshake/core/environment'
import type { Installer } from '@handshake/hooks/install/installation'
import { commandAndArgs } from '@handshake/hooks/install/server-entry'
import { qwenFolder } from './folders.ts'

/** Earlier releases count in milliseconds, and later ones still take a thousand or more for that. */
const handler = { name: 'handshake', timeout: 5000 }

export const installer: Installer = ({ env, hook, server }) => {
  const folder = qwenFolder(env)
  const path = join(folder, 'settings.json')
  return {
    folder,
    additions: [
      {
        kind: 'command-hooks',
        path,
        argv: hook,
        tolerates: ['comments'],
        offSwitch: 'disableAllHooks',
        events: {
          SessionStart: handler,
          UserPromptSubmit: handler,
          Notification: handler,
          Stop: handler,
          StopFailure: handler,
          SessionEnd: handler,
        },
      },
      {
        kind: 'server-entry',
        path,
        format: 'jsonc',
        under: ['mcpServers'],
        fields: commandAndArgs(server),
        // Otherwise the model has to search for the tools before it can call them.
        defaults: { alwaysLoadTools: true },
      },
    ],
    skills: {
      folder: join(folder, 'skills'),
      alsoReads: [join(userHome(env), '.agents', 'skills')],
      commands: [join(folder, 'commands')],
    },
  }
}
