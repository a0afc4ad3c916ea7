import type { Models } from '../agent.ts'
import { optionValue } from '../command-line.ts'
import { rootOf } from '../instruction-files.ts'
import { optionalSize } from '../lenient.ts'
import { lastSet } from '../settings-file.ts'
import { grammar } from './runner.ts'
import { projectSettings, userSettings } from './settings.ts'

export const models: Models = {
  variables: [
    'COPILOT_MODEL',
    'COPILOT_PROVIDER_WIRE_MODEL',
    'COPILOT_PROVIDER_MAX_PROMPT_TOKENS',
    'COPILOT_PROVIDER_MAX_OUTPUT_TOKENS',
  ],
  // GitHub's servers say what each model takes. This is what Copilot counts on for one that it does not know.
  usualWindow: 128_000,
  ownTokens: 21_000,
  configured({ env, cwd }, options) {
    const chosen = lastSet([...userSettings(env), ...projectSettings(rootOf(cwd))], ({ model }) => model)
    const name =
      env.COPILOT_PROVIDER_WIRE_MODEL || optionValue(grammar, options, '--model') || env.COPILOT_MODEL || chosen
    const prompt = optionalSize.parse(env.COPILOT_PROVIDER_MAX_PROMPT_TOKENS)
    const answer = optionalSize.parse(env.COPILOT_PROVIDER_MAX_OUTPUT_TOKENS)
    return { name: name === 'auto' ? undefined : name, window: prompt && prompt + (answer ?? 0), answer }
  },
}
