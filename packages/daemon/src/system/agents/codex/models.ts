import { join, resolve } from 'node:path'
import { expandTilde } from '@handshake/core/environment'
import { readStateFile } from '@handshake/core/files'
import { unlessUnreadable } from '@handshake/core/user-file'
import { z } from 'zod'
import type { Models } from '../agent.ts'
import { among, optionValue, splitArguments } from '../command-line.ts'
import { lenient, optionalSize, optionalText } from '../lenient.ts'
import { lastSet, settingsIn } from '../settings-file.ts'
import { codexHome } from './rollout-files.ts'
import { grammar } from './runner.ts'

/** The part of a window that Codex reports as usable. */
const USABLE = 0.95
/** Of the smallest model that it bundles. */
const USUAL = 272_000

const Layer = z.object({
  model: optionalText,
  model_provider: optionalText,
  model_context_window: optionalSize,
  model_auto_compact_token_limit: optionalSize,
  model_catalog_json: optionalText,
})
type Layer = z.infer<typeof Layer>

const Config = Layer.extend({ profile: optionalText, profiles: lenient(z.record(z.string(), Layer)) })

const Listed = z.object({
  slug: optionalText,
  context_window: optionalSize,
  input_modalities: lenient(z.array(z.string())),
})
const Catalogue = z.object({ models: z.array(Listed) }).catch({ models: [] })

export const models: Models = {
  variables: [],
  usualWindow: USUAL * USABLE,
  ownTokens: 14_000,
  configured({ env, cwd }, options) {
    const home = codexHome(env)
    const layers = layersOf(home, cwd, options)
    const name = optionValue(grammar, options, '-m --model') || lastSet(layers, (each) => each.model)
    const catalogue = lastSet(layers, (each) => each.model_catalog_json) ?? 'models_cache.json'
    const { models: all } = Catalogue.parse(
      unlessUnreadable(() => readStateFile(resolve(home, expandTilde(catalogue, env)))),
    )
    const listed = name ? all.find(({ slug }) => slug === name) : undefined
    const whole = lastSet(layers, (each) => each.model_context_window) ?? listed?.context_window
    const compactsAt = lastSet(layers, (each) => each.model_auto_compact_token_limit)
    const usable = Math.floor((whole ?? USUAL) * USABLE)
    const isOpenAi =
      (lastSet(layers, (each) => each.model_provider) ?? 'openai') === 'openai' && !options.includes('--oss')
    return {
      name,
      window: whole || compactsAt ? Math.min(usable, compactsAt ?? usable) : undefined,
      provider: isOpenAi ? 'openai' : undefined,
      takesImages: listed?.input_modalities?.includes('image'),
    }
  },
}

/** Weakest first. A profile is a table in older releases, and a file of its own in newer ones. */
function layersOf(home: string, cwd: string, options: readonly string[]): Layer[] {
  const config = settingsIn(join(home, 'config.toml'), Config)
  const profile = optionValue(grammar, options, '-p --profile') || config.profile
  const overrides = splitArguments(grammar, options).options.flatMap(({ name, values: [setting = ''] }) => {
    const [, key, value] = /^\s*(\w+)\s*=\s*["']?(.*?)["']?\s*$/.exec(setting) ?? []
    if (!among('-c --config', name) || !key) return []
    return Layer.parse({ [key]: value?.replace(/^[\d_]+$/, (digits) => digits.replaceAll('_', '')) })
  })
  return [
    config,
    ...(profile ? [config.profiles?.[profile] ?? settingsIn(join(home, `${profile}.config.toml`), Layer)] : []),
    settingsIn(join(cwd, '.codex', 'config.toml'), Layer),
    ...overrides,
  ]
}
