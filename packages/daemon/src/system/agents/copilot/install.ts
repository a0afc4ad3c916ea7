import { join } from 'node:path'
import { userHome } from '@handshake/core/environment'
import { hookCommand } from '@handshake/hooks/install/hook-command'
import { type Installer, OWN_FILE_NOTICE } from '@handshake/hooks/install/installation'
import { commandAndArgs } from '@handshake/hooks/install/server-entry'
import { copilotFolder } from './settings.ts'

/** Not `permissionRequest`, which also runs for calls that are allowed without asking. */
const EVENTS = ['sessionStart', 'userPromptSubmitted', 'notification', 'agentStop', 'sessionEnd']

export const installer: Installer = ({ env, hook, server }) => {
  const folder = copilotFolder(env)
  const hooks = EVENTS.map((event) => [event, [{ type: 'command', bash: hookCommand(hook, event), timeoutSec: 5 }]])
  const file = { version: 1, description: OWN_FILE_NOTICE, hooks: Object.fromEntries(hooks) }
  return {
    folder,
    additions: [
      {
        kind: 'own-file',
        path: join(folder, 'hooks', 'handshake.json'),
        purpose: `${EVENTS.length} hooks`,
        content: `${JSON.stringify(file, null, 2)}\n`,
      },
      {
        kind: 'server-entry',
        path: join(folder, 'mcp-config.json'),
        format: 'json',
        under: ['mcpServers'],
        fields: { type: 'local', ...commandAndArgs(server) },
        defaults: { tools: ['*'] },
      },
    ],
    skills: { folder: join(folder, 'skills'), alsoReads: [join(userHome(env), '.agents', 'skills')] },
  }
}
