import { realpathSync } from 'node:fs'
import { createRequire } from 'node:module'
import { join } from 'node:path'
import type { Environment } from '@handshake/core/environment'
import { glance, unlessUnreadable } from '@handshake/core/user-file'
import { z } from 'zod'
import { smallest, type TargetModel } from '../../../model/target-model.ts'
import type { Models } from '../agent.ts'
import { optionValue } from '../command-line.ts'
import { lenient, optionalSize } from '../lenient.ts'
import { settingsIn } from '../settings-file.ts'
import { grammar } from './runner.ts'
import { agentFolder, settingsOf } from './settings.ts'

/** What Pi takes for a model of the user's that does not say. */
const DEFAULTS = { contextWindow: 128_000, maxTokens: 16_384, input: ['text'] }
const THINKING_LEVEL = /:(off|minimal|low|medium|high|xhigh)$/
const CATALOGUES = ['@earendil-works', '@mariozechner'].map((scope) => `${scope}/pi-ai/dist/models.generated.js`)
const CATALOGUE_ENTRY =
  /\bid: "(.+)",[\s\S]*?provider: "(.+)",[\s\S]*?input: \[(.*)\],[\s\S]*?contextWindow: (\d+),\s*maxTokens: (\d+)/g

const Traits = z.object({ contextWindow: optionalSize, maxTokens: optionalSize, input: lenient(z.array(z.string())) })
const Provider = z.object({
  models: z.array(Traits.extend({ id: z.string() })).catch([]),
  modelOverrides: z.record(z.string(), Traits).catch({}),
})
const Custom = z.object({ providers: z.record(z.string(), Provider).catch({}) })

type Listed = z.infer<typeof Traits> & { provider: string; id: string }

export const models: Models = {
  variables: [],
  // Pi runs any provider's model, so this is the smallest window in common use.
  usualWindow: DEFAULTS.contextWindow,
  ownTokens: 4000,
  configured({ env, cwd, executable }, options) {
    const { defaultProvider, defaultModel } = settingsOf(env, cwd)
    const given = optionValue(grammar, options, '--model')
    const provider = given ? optionValue(grammar, options, '--provider') : defaultProvider
    const wanted = given || defaultModel
    const { own, overrides } = customModels(env)
    if (!wanted) return smallest(own.map(described)) ?? {}

    const spellings = [wanted, wanted.replace(THINKING_LEVEL, '')].map((each) => each.toLowerCase())
    const among = (listed: Listed[], fits: (name: string, spelling: string) => boolean): TargetModel | undefined =>
      smallest(
        listed
          .filter((each) => !provider || each.provider === provider)
          .filter((each) =>
            [each.id, nameOf(each)].some((name) => spellings.some((spelling) => fits(name.toLowerCase(), spelling))),
          )
          .map(described),
      )
    const isExact = (name: string, spelling: string): boolean => name === spelling
    const found = among(own, isExact)
    if (found) return found
    const others = overridden(builtIn(executable), overrides)
    // On the command line, part of a name will do.
    const partly = given ? among([...own, ...others], (name, spelling) => name.includes(spelling)) : undefined
    return among(others, isExact) ?? partly ?? { name: wanted }
  },
}

function nameOf({ provider, id }: Listed): string {
  return `${provider}/${id}`
}

function described(listed: Listed): TargetModel {
  const { contextWindow: window, maxTokens: answer, input } = listed
  return { name: nameOf(listed), window, answer, takesImages: input?.includes('image') }
}

function customModels(env: Environment): { own: Listed[]; overrides: Listed[] } {
  const providers = Object.entries(settingsIn(join(agentFolder(env), 'models.json'), Custom).providers)
  return {
    own: providers.flatMap(([provider, each]) => each.models.map((model) => over(DEFAULTS, { ...model, provider }))),
    overrides: providers.flatMap(([provider, { modelOverrides }]) =>
      Object.entries(modelOverrides).map(([id, traits]) => ({ ...traits, provider, id })),
    ),
  }
}

function over(base: z.infer<typeof Traits> | undefined, listed: Listed): Listed {
  const { contextWindow = base?.contextWindow, maxTokens = base?.maxTokens, input = base?.input } = listed
  return { ...listed, contextWindow, maxTokens, input }
}

function overridden(listed: Listed[], overrides: Listed[]): Listed[] {
  const byName = new Map(listed.map((each) => [nameOf(each), each]))
  for (const each of overrides) byName.set(nameOf(each), over(byName.get(nameOf(each)), each))
  return [...byName.values()]
}

/** The list in the installed package, read as text: `pi --list-models` takes seconds, and its code is not ours to run. */
function builtIn(executable: string): Listed[] {
  const program = unlessUnreadable(() => realpathSync(executable)) ?? executable
  for (const folder of createRequire(program).resolve.paths('pi-ai') ?? []) {
    const text = CATALOGUES.map((path) => glance(join(folder, path))).find(Boolean)
    if (!text) continue
    return [...text.matchAll(CATALOGUE_ENTRY)].map(([, id = '', provider = '', input = '', window, answer]) => ({
      id,
      provider,
      input: input.match(/\w+/g) ?? [],
      contextWindow: Number(window),
      maxTokens: Number(answer),
    }))
  }
  return []
}
