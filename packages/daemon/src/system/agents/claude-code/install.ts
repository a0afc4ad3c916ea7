import { join } from 'node:path'
import { folderFrom } from '@handshake/core/environment'
import type { Installer } from '@handshake/hooks/install/installation'
import { commandAndArgs } from '@handshake/hooks/install/server-entry'

const awaited = { timeout: 5 }
const background = { timeout: 5, async: true }

export const installer: Installer = ({ env, hook, server }) => {
  const folder = folderFrom(env, 'CLAUDE_CONFIG_DIR', '.claude')
  return {
    folder,
    additions: [
      {
        kind: 'command-hooks',
        path: join(folder, 'settings.json'),
        argv: hook,
        tolerates: ['bom'],
        offSwitch: 'disableAllHooks',
        // `claude -p` kills background hooks as it exits, so those that end a turn are awaited. So are SessionStart
        // and UserPromptSubmit, whose output only then reaches the prompt. SessionStart also follows a compaction, and
        // unlike PostCompact does not print its command on the screen.
        events: {
          SessionStart: awaited,
          UserPromptSubmit: awaited,
          PermissionRequest: background,
          SubagentStop: background,
          Stop: awaited,
          StopFailure: awaited,
          SessionEnd: awaited,
        },
      },
      {
        kind: 'server-entry',
        path: join(folderFrom(env, 'CLAUDE_CONFIG_DIR'), '.claude.json'),
        format: 'json',
        under: ['mcpServers'],
        fields: { type: 'stdio', ...commandAndArgs(server) },
        // Otherwise the model has to search for the tools before it can call them.
        defaults: { alwaysLoad: true },
      },
    ],
    skills: { folder: join(folder, 'skills'), alsoReads: [], commands: [join(folder, 'commands')] },
  }
}
