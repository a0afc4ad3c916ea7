import { join } from 'node:path'
import { userHome } from '@handshake/core/environment'
import type { Installer } from '@handshake/hooks/install/installation'
import { commandAndArgs } from '@handshake/hooks/install/server-entry'
import { cursorFolder } from './places.ts'

const handler = { timeout: 5 }

export const installer: Installer = ({ env, hook, server }) => {
  const folder = cursorFolder(env)
  return {
    folder,
    additions: [
      {
        kind: 'command-hooks',
        path: join(folder, 'hooks.json'),
        argv: hook,
        flatVersion: 1,
        hereDocument: true,
        tolerates: [],
        events: { sessionStart: handler, beforeSubmitPrompt: handler, stop: handler, sessionEnd: handler },
      },
      {
        kind: 'server-entry',
        path: join(folder, 'mcp.json'),
        format: 'jsonc',
        under: ['mcpServers'],
        fields: { type: 'stdio', ...commandAndArgs(server) },
      },
    ],
    skills: {
      folder: join(folder, 'skills'),
      alsoReads: [join(userHome(env), '.agents', 'skills')],
      commands: [join(folder, 'commands')],
    },
  }
}
