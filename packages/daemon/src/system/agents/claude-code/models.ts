import { join, resolve } from 'node:path'
import { type Environment, folderFrom } from '@handshake/core/environment'
import { z } from 'zod'
import { jsonIn } from '../../../model/json.ts'
import type { Models } from '../agent.ts'
import { optionValue } from '../command-line.ts'
import { lenient, optionalSize, optionalText } from '../lenient.ts'
import { lastSet, settingsIn } from '../settings-file.ts'
import { grammar } from './runner.ts'

const USUAL = 200_000
const MILLION = 1_000_000

const Variables = z.object({
  ANTHROPIC_MODEL: optionalText,
  ANTHROPIC_DEFAULT_OPUS_MODEL: optionalText,
  ANTHROPIC_DEFAULT_SONNET_MODEL: optionalText,
  ANTHROPIC_DEFAULT_HAIKU_MODEL: optionalText,
  CLAUDE_CODE_MAX_CONTEXT_TOKENS: optionalSize,
  CLAUDE_CODE_MAX_OUTPUT_TOKENS: optionalSize,
  CLAUDE_CODE_AUTO_COMPACT_WINDOW: optionalSize,
  CLAUDE_CODE_DISABLE_1M_CONTEXT: lenient(z.coerce.string()),
})

const Settings = z.object({
  model: optionalText,
  autoCompactWindow: optionalSize,
  env: lenient(z.record(z.string(), z.unknown())),
})

export const models: Models = {
  variables: Object.keys(Variables.shape),
  usualWindow: USUAL,
  ownTokens: 18_000,
  configured({ env, cwd }, options) {
    const layers = settingsOf(env, cwd, optionValue(grammar, options, '--settings'))
    const variables = Variables.parse(Object.assign({}, env, ...layers.map((each) => each.env)))
    const chosen =
      optionValue(grammar, options, '--model') || variables.ANTHROPIC_MODEL || lastSet(layers, (each) => each.model)
    const aliases = new Map([
      ['default', variables.ANTHROPIC_DEFAULT_OPUS_MODEL],
      ['opus', variables.ANTHROPIC_DEFAULT_OPUS_MODEL],
      ['sonnet', variables.ANTHROPIC_DEFAULT_SONNET_MODEL],
      ['haiku', variables.ANTHROPIC_DEFAULT_HAIKU_MODEL],
    ])
    const name = aliases.get(chosen ?? 'default') || chosen
    const own = windowOf(name ?? 'default')
    const capped = /^(1|true|yes|on)$/i.test(variables.CLAUDE_CODE_DISABLE_1M_CONTEXT ?? '')
    const limits = [
      own && capped ? USUAL : own,
      variables.CLAUDE_CODE_MAX_CONTEXT_TOKENS,
      // Beyond this it would compact the history before the first answer.
      variables.CLAUDE_CODE_AUTO_COMPACT_WINDOW ?? lastSet(layers, (each) => each.autoCompactWindow),
    ].filter((limit) => limit !== undefined)
    return {
      name,
      window: limits.length > 0 ? Math.min(...limits) : undefined,
      answer: variables.CLAUDE_CODE_MAX_OUTPUT_TOKENS,
      provider: own ? 'anthropic' : undefined,
    }
  },
}

/** `given` is a file or JSON. */
function settingsOf(env: Environment, cwd: string, given = ''): z.infer<typeof Settings>[] {
  const files = [
    join(folderFrom(env, 'CLAUDE_CONFIG_DIR', '.claude'), 'settings.json'),
    join(cwd, '.claude', 'settings.json'),
    join(cwd, '.claude', 'settings.local.json'),
  ]
  const last = given ? [Settings.safeParse(jsonIn(given)).data ?? settingsIn(resolve(cwd, given), Settings)] : []
  return [...files.map((path) => settingsIn(path, Settings)), ...last]
}

/** What Claude Code reports for its own models. For any other it only guesses. */
function windowOf(name: string): number | undefined {
  if (/\[1m\]$/i.test(name) || /^(default|best|fable|opus|opusplan|sonnet|haiku)$/.test(name)) return MILLION
  if (/claude-(opus-4-[7-9]|[a-z]+-[5-9])/.test(name)) return MILLION
  return name.includes('claude') ? USUAL : undefined
}
