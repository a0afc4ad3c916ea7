import { join } from 'node:path'
import { type Environment, folderFrom, userHome } from '@handshake/core/environment'
import { isHookCommand } from '@handshake/hooks/install/hook-command'
import type { Installer } from '@handshake/hooks/install/installation'
import { commandAndArgs } from '@handshake/hooks/install/server-entry'
import { z } from 'zod'
import { askAppServer } from './app-server.ts'

// Codex ties the user's approval to each definition: a change here makes every user approve the hooks again.
// `codex exec` loses background hooks as it exits, and allows SessionEnd three seconds at most.
const awaited = { timeout: 3 }

export const installer: Installer = ({ env, hook, server }) => {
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
          // The only hook that a usage limit fires.
          PostModelRequest: awaited,
          Stop: awaited,
          Interrupt: awaited,
          SessionEnd: awaited,
        },
      },
      {
        kind: 'server-entry',
        path: join(folder, 'config.toml'),
        format: 'toml',
        under: ['mcp_servers'],
        fields: commandAndArgs(server),
        // Codex withholds this otherwise, and a daemon that the server starts would listen elsewhere.
        defaults: { env_vars: ['HANDSHAKE_ADDR'] },
      },
    ],
    skills: {
      folder: join(folder, 'skills'),
      alsoReads: [join(userHome(env), '.agents', 'skills'), '/etc/codex/skills'],
    },
    approval: {
      step: 'Start codex and trust the Handshake hooks when it asks, or later under /hooks.',
      isGranted: (executable) => areHooksTrusted(executable, env),
    },
  }
}

const ListedHook = z.object({ command: z.unknown().optional(), enabled: z.boolean(), trustStatus: z.string() })
const HookList = z.object({ data: z.array(z.object({ hooks: z.array(ListedHook) })) })

async function areHooksTrusted(executable: string, env: Environment): Promise<boolean> {
  const list = await askAppServer({ executable, env, cwd: '/' }, { method: 'hooks/list', params: {} })
  const ours = HookList.parse(list)
    .data.flatMap(({ hooks }) => hooks)
    .filter(({ command }) => isHookCommand(command))
  return ours.length > 0 && ours.every(({ enabled, trustStatus }) => enabled && trustStatus === 'trusted')
}
