import { join } from 'node:path'
import { type Environment, folderFrom } from '@handshake/core/environment'
import { readStateFile } from '@handshake/core/files'
import { z } from 'zod'
import { lenient } from '../lenient.ts'

const setting = lenient(z.string().min(1))
const Settings = z.object({ sessionDir: setting, defaultProvider: setting, defaultModel: setting })

export function agentFolder(env: Environment): string {
  return folderFrom(env, 'PI_CODING_AGENT_DIR', '.pi', 'agent')
}

/**
 * The user's settings, under those of the project in `cwd`. Pi ignores a file with a byte order mark or comments, and
 * would not find a session in the `sessionDir` of one, so this is no more lenient.
 */
export function settingsOf(env: Environment, cwd?: string): z.infer<typeof Settings> {
  const own = readStateFile(join(agentFolder(env), 'settings.json'))
  const project = cwd === undefined ? undefined : readStateFile(join(cwd, '.pi', 'settings.json'))
  return Settings.parse({ ...own, ...project })
}
