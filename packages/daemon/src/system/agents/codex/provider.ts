import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { HandshakeError, unlessMissing } from '@handshake/core/errors'
import { parse, TomlError } from 'smol-toml'
import { z } from 'zod'

const Provider = z.object({ model_provider: z.string().optional() })
const Config = Provider.extend({ profile: z.string().optional(), profiles: z.record(z.string(), Provider).optional() })

/**
 * The provider that a plain `codex` uses. A thread that names another is hidden from the picker or refuses to resume.
 * Only older releases choose a profile in the file; newer ones take it from the command line alone.
 */
export function configuredProvider(home: string): string {
  const { profile, profiles, model_provider: provider } = readConfig(join(home, 'config.toml'))
  return (profile && profiles?.[profile]?.model_provider) || provider || 'openai'
}

function readConfig(path: string): z.infer<typeof Config> {
  try {
    return Config.parse(parse(unlessMissing(() => readFileSync(path, 'utf8')) ?? '', { integersAsBigInt: 'asNeeded' }))
  } catch (error) {
    if (!(error instanceof TomlError || error instanceof z.ZodError)) throw error
    // The parser's own message quotes the file, which may hold keys.
    const where = error instanceof TomlError ? ` (line ${error.line})` : ''
    throw new HandshakeError('SETTINGS_INVALID', `${path} is not valid${where}.`, 'Mend it, then restore again.')
  }
}
