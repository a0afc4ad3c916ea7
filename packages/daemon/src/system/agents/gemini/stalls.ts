import { realpathSync } from 'node:fs'
import { dirname, join, sep } from 'node:path'
import type { Environment } from '@handshake/core/environment'
import { unlessUnreadable } from '@handshake/core/user-file'
import { SERVER_NAME } from '@handshake/hooks/install/server-entry'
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
  mcpServers: z.record(z.string(), z.unknown()).catch({}),
})

export function stalls(start: Start, skipsTrust: boolean): string[] {
  const knowsSignIn = start.headless || settingsOf(start.env).security.auth?.selectedType
  return [
    ...(knowsSignIn ? [] : ['Gemini CLI would ask how to sign in: start `gemini` once, and answer.']),
    ...(skipsTrust || isTrusted(start)
      ? []
      : ['Gemini CLI does not trust this folder: start `gemini` here once, and answer, or use its /permissions.']),
  ]
}

/**
 * The screen sends its first prompt while it is still loading the session, and so to a model that knows nothing. It holds
 * the prompt back only until its MCP servers have started, and it starts none in a folder that it does not trust.
 */
export function promptObstacle(start: Start, skipsTrust: boolean): string | undefined {
  if (start.headless || (SERVER_NAME in settingsOf(start.env).mcpServers && (skipsTrust || isTrusted(start))))
    return undefined
  return 'Until `handshake setup` has run and the folder is trusted, Gemini CLI would go on before it has loaded a session.'
}

function settingsOf(env: Environment): z.infer<typeof Settings> {
  return settingsIn(join(geminiFolder(env), 'settings.json'), Settings)
}

/** The longest rule that covers the folder decides. Git plays no part, so a worktree elsewhere needs its own. */
function isTrusted({ cwd, env }: Start): boolean {
  if (settingsOf(env).security.folderTrust?.enabled === false || env.GEMINI_CLI_TRUST_WORKSPACE === 'true') return true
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
