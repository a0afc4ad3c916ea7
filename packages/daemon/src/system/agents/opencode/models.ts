import { join } from 'node:path'
import { folderFrom } from '@handshake/core/environment'
import { readStateFile } from '@handshake/core/files'
import { unlessUnreadable } from '@handshake/core/user-file'
import { z } from 'zod'
import { smallest, type TargetModel } from '../../../model/target-model.ts'
import type { Models } from '../agent.ts'
import { optionValue } from '../command-line.ts'
import { lenient, optionalSize, optionalText } from '../lenient.ts'
import { lastSet, settingsIn } from '../settings-file.ts'
import { configFiles } from './config-files.ts'
import type { Flavour } from './flavour.ts'
import { grammarOf } from './runner.ts'
import { parseModel, recentModel } from './v1/preferences.ts'

const Inputs = lenient(z.object({ input: lenient(z.array(z.string())) }))
const Listed = z.object({
  id: optionalText,
  limit: lenient(z.object({ context: optionalSize, input: optionalSize, output: optionalSize })),
  modalities: Inputs,
  capabilities: Inputs,
})
const Provider = z.object({ models: z.record(z.string(), lenient(Listed)).catch({}) }).catch({ models: {} })
const Providers = z.record(z.string(), Provider).catch({})
const Agents = z.record(z.string(), lenient(z.object({ model: optionalText }))).catch({})

/** The plural keys are those of 2.x, which also takes the others. */
const Config = z
  .object({
    model: optionalText,
    default_agent: optionalText,
    agent: Agents,
    agents: Agents,
    provider: Providers,
    providers: Providers,
  })
  .transform(({ agent, agents, provider, providers, ...rest }) => ({
    ...rest,
    agents: { ...agent, ...agents },
    providers: { ...provider, ...providers },
  }))
type Config = z.infer<typeof Config>

interface Choice {
  providerID: string
  modelID: string
}

export const modelsOf = (flavour: Flavour, ownTokens: number): Models => ({
  variables: [],
  // OpenCode runs any provider's model, so this is the smallest window in common use.
  usualWindow: 128_000,
  ownTokens,
  configured({ env, cwd }, options) {
    const grammar = grammarOf(flavour)
    const layers = configFiles(flavour, env, cwd).map((path) => settingsIn(path, Config))
    const agent =
      optionValue(grammar, options, '--agent') ||
      (lastSet(layers, (each) => each.default_agent) ?? flavour.defaultAgent)
    const named =
      optionValue(grammar, options, '-m --model') ||
      (lastSet(layers, ({ agents }) => agents[agent]?.model) ?? lastSet(layers, ({ model }) => model))
    // 2.x puts a variant after a `#`.
    const choice = parseModel(named?.replace(/#.*/, '') ?? '') ?? recentModel(flavour, env)
    if (choice)
      return described(choice, layers, join(folderFrom(env, 'XDG_CACHE_HOME', '.cache'), flavour.name, 'models.json'))
    const defined = layers.flatMap(({ providers }) =>
      Object.entries(providers).flatMap(([providerID, provider]) =>
        Object.keys(provider.models).map((modelID) => described({ providerID, modelID }, layers)),
      ),
    )
    return smallest(defined) ?? {}
  },
})

/** The settings come before OpenCode's cached catalogue, which is megabytes long and so read only if they are silent. */
function described({ providerID, modelID }: Choice, layers: readonly Config[], cache?: string): TargetModel {
  const entries = layers.map(({ providers }) => providers[providerID]?.models[modelID])
  if (cache && !entries.some((each) => each?.limit?.context)) {
    const catalogue = unlessUnreadable(() => readStateFile(cache))
    entries.unshift(Provider.parse(catalogue?.[providerID]).models[lastSet(entries, (each) => each?.id) ?? modelID])
  }
  const limit = lastSet(entries, (each) => (each?.limit?.context ? each.limit : undefined))
  return {
    name: `${providerID}/${modelID}`,
    window: limit?.input ?? limit?.context,
    answer: limit?.output,
    takesImages: lastSet(entries, (each) => (each?.modalities ?? each?.capabilities)?.input)?.includes('image'),
  }
}
