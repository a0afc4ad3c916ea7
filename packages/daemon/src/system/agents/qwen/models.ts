import type { Models } from '../agent.ts'
import { optionValue } from '../command-line.ts'
import { lastSet } from '../settings-file.ts'
import { grammar } from './runner.ts'
import { settingsAt } from './settings.ts'

/** What Qwen Code takes for a model that its settings say nothing of. The first that fits counts. */
const WINDOWS: [RegExp, number][] = [
  [
    /^(gemini-|qwen3-coder-(plus|flash)|qwen3\.\d|qwen-(plus|flash)-latest$|coder-model$|deepseek-(v4|flash))/,
    1_000_000,
  ],
  [/^gpt-5/, 272_000],
  [/^(qwen|kimi-)/, 262_144],
  [/^(gpt-|deepseek)/, 131_072],
  [/^(claude-|glm-|o\d)/, 200_000],
]

export const models: Models = {
  variables: ['OPENAI_MODEL', 'QWEN_MODEL'],
  // It runs any provider's model, so this is the smallest window in common use.
  usualWindow: 128_000,
  ownTokens: 34_000,
  configured(host, options) {
    const layers = settingsAt(host)
    const name =
      optionValue(grammar, options, '-m --model') ||
      lastSet(layers, ({ model }) => model?.name) ||
      host.env.OPENAI_MODEL ||
      host.env.QWEN_MODEL
    if (!name) return {}
    const providers = Object.values(lastSet(layers, ({ modelProviders }) => modelProviders) ?? {})
    const listed = providers.flat().find(({ id }) => id === name)
    // A listed model takes nothing from the general settings.
    const config = listed ? listed.generationConfig : lastSet(layers, ({ model }) => model?.generationConfig)
    const bare = name.toLowerCase().replace(/^.*\//, '')
    return {
      name,
      window: config?.contextWindowSize ?? WINDOWS.find(([pattern]) => pattern.test(bare))?.[1],
      answer: config?.samplingParams?.max_tokens,
      takesImages: config?.modalities?.image,
    }
  },
}
