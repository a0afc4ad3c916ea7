import { join } from 'node:path'
import type { Environment } from '@handshake/core/environment'
import { SERVER_NAME } from '@handshake/hooks/install/server-entry'
import { z } from 'zod'
import type { Start } from '../runner.ts'
import { settingsIn } from '../settings-file.ts'
import { trustLevel } from '../trusted-folders.ts'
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

function isTrusted({ cwd, env }: Start): boolean {
  if (settingsOf(env).security.folderTrust?.enabled === false || env.GEMINI_CLI_TRUST_WORKSPACE === 'true') return true
  const path = env.GEMINI_CLI_TRUSTED_FOLDERS_PATH || join(geminiFolder(env), 'trustedFolders.json')
  const level = trustLevel(path, cwd)
  return level !== undefined && level !== 'DO_NOT_TRUST'
}
