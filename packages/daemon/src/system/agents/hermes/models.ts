import { join } from 'node:path'
import { z } from 'zod'
import { smallest } from '../../../model/target-model.ts'
import type { Models } from '../agent.ts'
import { optionValue } from '../command-line.ts'
import { lenient, optionalSize, optionalText } from '../lenient.ts'
import { settingsIn } from '../settings-file.ts'
import { hermesHome } from './locate.ts'
import { grammar } from './runner.ts'

const Model = z.object({ default: optionalText, context_length: optionalSize, max_tokens: optionalSize })
const Config = z.object({
  model: lenient(z.preprocess((model) => (typeof model === 'string' ? { default: model } : model), Model)),
})
/** Its keys are `MODEL@URL`. */
const Cache = z.object({ context_lengths: z.record(z.string(), optionalSize).catch({}) })

export const models: Models = {
  variables: [],
  // Hermes runs any provider's model, so this is the smallest window in common use.
  usualWindow: 128_000,
  ownTokens: 16_000,
  configured({ env }, options) {
    const home = hermesHome(env)
    const { model } = settingsIn(join(home, 'config.yaml'), Config)
    const name = optionValue(grammar, options, '-m --model') || model?.default
    const probed = Object.entries(settingsIn(join(home, 'context_length_cache.yaml'), Cache).context_lengths)
    const cached = smallest(probed.flatMap(([key, window]) => (key.startsWith(`${name}@`) ? { window } : [])))
    const set = model?.context_length
    return {
      name,
      window: name === model?.default ? (set ?? cached?.window) : (cached?.window ?? set),
      answer: model?.max_tokens,
      // Its import takes text only.
      takesImages: false,
    }
  },
}
