import { join } from 'node:path'
import { z } from 'zod'
import type { Models } from '../agent.ts'
import { optionValue } from '../command-line.ts'
import { lenient, optionalText } from '../lenient.ts'
import { lastSet, settingsIn } from '../settings-file.ts'
import { geminiFolder } from './projects.ts'
import { grammar } from './runner.ts'

const Settings = z.object({ model: lenient(z.object({ name: optionalText })) })

export const models: Models = {
  variables: ['GEMINI_MODEL'],
  usualWindow: 200_000,
  ownTokens: 20_000,
  configured({ env, cwd }, options) {
    const layers = [geminiFolder(env), join(cwd, '.gemini')].map((each) =>
      settingsIn(join(each, 'settings.json'), Settings),
    )
    const name =
      optionValue(grammar, options, '-m --model') || env.GEMINI_MODEL || lastSet(layers, ({ model }) => model?.name)
    return { name, window: windowOf(name ?? 'auto'), provider: 'google' }
  },
}

/** These are fixed in Gemini CLI's code. Any other name is a gateway's. */
function windowOf(name: string): number | undefined {
  if (name.startsWith('gemma-4')) return 256_000
  return /^(gemini|auto|pro$|flash)/.test(name) ? 1_048_576 : undefined
}
