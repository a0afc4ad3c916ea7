import { join } from 'node:path'
import type { Installer } from '@handshake/hooks/install/installation'
import { commandAndArgs } from '@handshake/hooks/install/server-entry'
import { geminiFolder, geminiHome } from './projects.ts'

/** Gemini counts in milliseconds, and shows a hook's whole command while it runs unless it has a name. */
const handler = { name: 'handshake', timeout: 5000 }

export const installer: Installer = ({ env, hook, server }) => {
  const folder = geminiFolder(env)
  const path = join(folder, 'settings.json')
  return {
    folder,
    additions: [
      {
        kind: 'command-hooks',
        path,
        argv: hook,
        tolerates: ['comments'],
        events: {
          SessionStart: handler,
          BeforeAgent: handler,
          Notification: handler,
          AfterAgent: handler,
          SessionEnd: handler,
        },
      },
      { kind: 'server-entry', path, format: 'jsonc', under: ['mcpServers'], fields: commandAndArgs(server) },
    ],
    skills: {
      folder: join(folder, 'skills'),
      alsoReads: [join(geminiHome(env), '.agents', 'skills')],
      commands: [join(folder, 'commands')],
    },
  }
}
