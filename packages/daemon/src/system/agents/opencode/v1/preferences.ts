import { existsSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { type Environment, folderFrom } from '@handshake/core/environment'
import { readStateFile } from '@handshake/core/files'
import { z } from 'zod'
import type { Host } from '../../agent.ts'
import { settingsIn } from '../../settings-file.ts'
import { runCommand } from '../command.ts'
import { configFiles } from '../config-files.ts'
import { configFolder, type Flavour, variable } from '../flavour.ts'
import { objectIn } from '../json.ts'

const Model = z.object({ providerID: z.string().min(1), modelID: z.string().min(1) })
type Model = z.infer<typeof Model>

const Config = z.object({
  model: z.string().optional(),
  default_agent: z.string().optional(),
  agent: z.record(z.string(), z.object({ model: z.string().optional() })).catch({}),
  provider: z.record(z.string(), z.unknown()).catch({}),
})
type Config = z.infer<typeof Config>

/** Where an administrator's settings are. */
const MANAGED = ['/etc', '/Library/Application Support']

/** Every prompt must name an agent and a model, and `opencode run` goes on with the last one's. */
export interface Preferences {
  agent: string
  model: Model
}

/** Starting the program takes seconds, so it is asked only where its files leave a doubt. */
export async function preferences(flavour: Flavour, host: Host): Promise<Preferences> {
  const plain = plainConfig(flavour, host)
  const known = plain && chosenIn(plain, flavour, host.env)
  if (known?.model) return { agent: known.agent, model: known.model }

  const printed = await runCommand(flavour, host, ['debug', 'config', '--pure'])
  const config = Config.safeParse(objectIn(printed.slice(printed.indexOf('{')))).data ?? Config.parse({})
  const { agent, model } = chosenIn(config, flavour, host.env)
  return { agent, model: model ?? (await availableModel(flavour, host, Object.keys(config.provider))) }
}

function chosenIn(config: Config, flavour: Flavour, env: Environment): { agent: string; model?: Model } {
  const agent = config.default_agent ?? flavour.defaultAgent
  return { agent, model: parseModel(config.agent[agent]?.model ?? config.model ?? '') ?? recentModel(flavour, env) }
}

/** What the user's own settings and one more file choose, unless there are others, or anything could override them or fill them in. */
function plainConfig(flavour: Flavour, { env, cwd }: Host): Config | undefined {
  const isOverridden =
    ['CONFIG_CONTENT', 'DISABLE_PROJECT_CONFIG'].some((suffix) => env[variable(flavour, suffix)]) ||
    MANAGED.some((folder) => existsSync(join(folder, flavour.name)))
  const choicesIn = ({ model, default_agent, agent }: Config): string[] =>
    [model, default_agent, ...Object.values(agent).map((each) => each.model)].filter((each) => each !== undefined)
  const choosing = [...new Set(configFiles(flavour, env, cwd))]
    .map((path) => ({ isOwn: dirname(path) === configFolder(flavour, env), config: settingsIn(path, Config) }))
    .filter(({ config }) => choicesIn(config).length > 0)
  const areRivals = new Set(choosing.map(({ isOwn }) => isOwn)).size < choosing.length
  const config = choosing.map(({ config }) => config).reduce(overlaid, Config.parse({}))
  return isOverridden || areRivals || choicesIn(config).some((each) => each.includes('{')) ? undefined : config
}

function overlaid(under: Config, over: Config): Config {
  const withModels = Object.entries(over.agent).filter(([, { model }]) => model !== undefined)
  return { ...under, ...over, agent: { ...under.agent, ...Object.fromEntries(withModels) } }
}

export function parseModel(name: string): Model | undefined {
  const [, providerID, modelID] = /^([^\s/]+)\/(\S+)$/.exec(name.trim()) ?? []
  return providerID && modelID ? { providerID, modelID } : undefined
}

export function recentModel({ name }: Flavour, env: Environment): Model | undefined {
  const state = readStateFile(join(folderFrom(env, 'XDG_STATE_HOME', '.local', 'state'), name, 'model.json'))
  return Array.isArray(state?.recent) ? Model.safeParse(state.recent[0]).data : undefined
}

async function availableModel(flavour: Flavour, host: Host, configured: readonly string[]): Promise<Model> {
  const models = (await runCommand(flavour, host, ['models', '--pure']))
    .split('\n')
    .flatMap((line) => parseModel(line) ?? [])
  const model =
    models.find(({ providerID }) => configured.includes(providerID)) ??
    // It offers its own provider to everyone, whether or not they chose it.
    models.find(({ providerID }) => providerID !== flavour.name) ??
    models[0]
  if (!model) {
    host.warn(
      `${flavour.label} has no model to use. Connect a provider with /connect, then choose a model with /models.`,
    )
    return { providerID: 'none', modelID: 'none' }
  }
  host.warn(
    `${flavour.label} has no default model, so the session uses ${model.providerID}/${model.modelID}. Change it with /models.`,
  )
  return model
}
