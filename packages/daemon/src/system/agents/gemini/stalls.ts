import { realpathSync } from 'node:fs'
import { dirname, join, sep } from 'node:path'
import type { Environment } from '@handshake/core/environment'
import { unlessUnreadable } from '@handshake/core/user-file'
import { z } from 'zod'
import type { Start } from '../runner.ts'
import { settingsIn } from '../settings-file.ts'
import { geminiFolder } from './projects.ts'

const Settings = z.object({
  security: z
    .object({
      auth: z.object({ selectedType: z.string().optional() }).optional(),
      folderTrust: z.object({ enabled: z.boolean().optional() }).optional(),
    })
    .default({}),
})

export function stalls({ cwd, env, headless }: Start, skipsTrust: boolean): string[] {
  const { auth, folderTrust } = settingsIn(join(geminiFolder(env), 'settings.json'), Settings).security
  const needsTrust = !skipsTrust && folderTrust?.enabled !== false && env.GEMINI_CLI_TRUST_WORKSPACE !== 'true'
  return [
    ...(headless || auth?.selectedType
      ? []
      : ['Gemini CLI would ask how to sign in: start `gemini` once, and answer.']),
    ...(needsTrust && !isTrusted(cwd, env)
      ? ['Gemini CLI does not trust this folder: start `gemini` here once, and answer, or use its /permissions.']
      : []),
  ]
}

/** The longest rule that covers the folder decides. Git plays no part, so a worktree elsewhere needs its own. */
function isTrusted(cwd: string, env: Environment): boolean {
  const path = env.GEMINI_CLI_TRUSTED_FOLDERS_PATH || join(geminiFolder(env), 'trustedFolders.json')
  const [rule] = Object.entries(settingsIn(path, z.record(z.string(), z.string())))
    .filter(([folder, level]) => covers(level === 'TRUST_PARENT' ? dirname(folder) : folder, cwd))
    .sort(([one], [other]) => other.length - one.length)
  return rule !== undefined && rule[1] !== 'DO_NOT_TRUST'
}

function covers(folder: string, cwd: string): boolean {
  const real = unlessUnreadable(() => realpathSync(folder))
  return real !== undefined && join(cwd, sep).startsWith(join(real, sep))
}
