import { join } from 'node:path'
import { type Environment, folderFrom } from '@handshake/core/environment'
import { readStateFile } from '@handshake/core/files'
import { z } from 'zod'
import type { Host } from '../../agent.ts'
import { runCommand } from '../command.ts'
import { objectIn } from '../json.ts'

const Model = z.object({ providerID: z.string().min(1), modelID: z.string().min(1) })
type Model = z.infer<typeof Model>

const Config = z.object({
  model: z.string().optional(),
  default_agent: z.string().optional(),
  agent: z.record(z.string(), z.object({ model: z.string().optional() })).catch({}),
  provider: z.record(z.string(), z.unknown()).catch({}),
})

/** Every prompt must name an agent and a model, and `opencode run` goes on with the last one's. */
export interface Preferences {
  agent: string
  model: Model
}

/** The provider that OpenCode offers to everyone, whether or not they chose it. */
const HOSTED = 'opencode'

export async function preferences(host: Host): Promise<Preferences> {
  // Only OpenCode knows how its many config files merge.
  const printed = await runCommand(host, ['debug', 'config', '--pure'])
  const config = Config.safeParse(objectIn(printed.slice(printed.indexOf('{')))).data ?? Config.parse({})
  const agent = config.default_agent ?? 'build'
  const model =
    parseModel(config.agent[agent]?.model ?? config.model ?? '') ??
    recentModel(host.env) ??
    (await availableModel(host, Object.keys(config.provider)))
  return { agent, model }
}

export function parseModel(name: string): Model | undefined {
  const [, providerID, modelID] = /^([^\s/]+)\/(\S+)$/.exec(name.trim()) ?? []
  return providerID && modelID ? { providerID, modelID } : undefined
}

export function recentModel(env: Environment): Model | undefined {
  const state = readStateFile(join(folderFrom(env, 'XDG_STATE_HOME', '.local', 'state'), 'opencode', 'model.json'))
  return Array.isArray(state?.recent) ? Model.safeParse(state.recent[0]).data : undefined
}

async function availableModel(host: Host, configured: readonly string[]): Promise<Model> {
  const models = (await runCommand(host, ['models', '--pure'])).split('\n').flatMap((line) => parseModel(line) ?? [])
  const model =
    models.find(({ providerID }) => configured.includes(providerID)) ??
    models.find(({ providerID }) => providerID !== HOSTED) ??
    models[0]
  if (!model) {
    host.warn('OpenCode has no model to use. Connect a provider with /connect, then choose a model with /models.')
    return { providerID: 'none', modelID: 'none' }
  }
  host.warn(
    `OpenCode has no default model, so the session uses ${model.providerID}/${model.modelID}. Change it with /models.`,
  )
  return model
}
