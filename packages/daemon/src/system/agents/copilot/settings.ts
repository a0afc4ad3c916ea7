import { join } from 'node:path'
import { type Environment, folderFrom } from '@handshake/core/environment'
import { z } from 'zod'
import { lenient, optionalText } from '../lenient.ts'
import { settingsIn } from '../settings-file.ts'

const Settings = z.object({ model: optionalText, trustedFolders: lenient(z.array(z.string())) })

export function copilotFolder(env: Environment): string {
  return folderFrom(env, 'COPILOT_HOME', '.copilot')
}

/** The user's settings, the weakest first. Copilot writes `config.json` itself, and once kept all settings there. */
export function userSettings(env: Environment): z.infer<typeof Settings>[] {
  return ['config.json', 'settings.json'].map((name) => settingsIn(join(copilotFolder(env), name), Settings))
}

export function projectSettings(root: string): z.infer<typeof Settings>[] {
  return ['settings.json', 'settings.local.json'].map((name) =>
    settingsIn(join(root, '.github/copilot', name), Settings),
  )
}
