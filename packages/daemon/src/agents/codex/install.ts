import { join } from 'node:path'
import { folderFrom } from '@handshake/core/environment'
import type { Installer } from '@handshake/hooks/install/installation'

// Codex ties the user's approval to each definition: a change here makes every user approve the hooks again.
// `codex exec` loses background hooks as it exits, and allows SessionEnd three seconds at most.
const awaited = { timeout: 3 }

export const installer: Installer = ({ env, hook }) => {
  const folder = folderFrom(env, 'CODEX_HOME', '.codex')
  return {
    folder,
    additions: [
      {
        kind: 'command-hooks',
        path: join(folder, 'hooks.json'),
        argv: hook,
        tolerates: [],
        events: {
          SessionStart: awaited,
          UserPromptSubmit: awaited,
          PermissionRequest: awaited,
          Stop: awaited,
          Interrupt: awaited,
          SessionEnd: awaited,
        },
      },
    ],
  }
}
