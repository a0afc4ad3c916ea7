import type { Environment } from '@handshake/core/environment'
import { glance } from '@handshake/core/user-file'
import { type Grammar, optionValue, readingBy, splitArguments } from '../command-line.ts'
import type { Adapted, Runner, Version, Work } from '../runner.ts'
import type { Flavour } from './flavour.ts'
import { pluginPath } from './install.ts'
import { releaseOf } from './release.ts'
import { lastAgent } from './v1/last-agent.ts'
import { PROMPT_VARIABLE } from './v1/plugin.ts'
import { parseModel } from './v1/preferences.ts'
import { isV2, STANDALONE } from './version.ts'

/** Of 1.x and 2.x together. */
const GRAMMAR = {
  flags:
    '-c --continue --fork --print-logs --pure --mdns --auto --mini --no-replay --thinking -i --interactive --standalone',
  once: '-c --continue -s --session --fork --prompt --command -f --file --title --dir',
  headless: 'run',
  other: `-h --help -v --version --wizard --completions completion acp mcp attach debug providers auth agent upgrade update
    uninstall serve web models stats export import github pr session plugin plug db api service reload pair`,
}

export function grammarOf({ grammar: more }: Flavour): Grammar {
  if (!more) return GRAMMAR
  const { flags, once, other } = GRAMMAR
  return { ...GRAMMAR, flags: `${flags} ${more.flags}`, once: `${once} ${more.once}`, other: `${other} ${more.other}` }
}

export function runnerOf(flavour: Flavour): Runner {
  const grammar = grammarOf(flavour)
  const reading = readingBy(grammar)
  const runsV2 = async (version: Version): Promise<boolean> => flavour.mayBeV2 && isV2(await version())
  return {
    ...reading,
    releaseOf,
    roleOf(args) {
      if (splitArguments(grammar, args).first === 'serve') return 'server'
      const isServed = reading.kindOf(args) === 'headless' && optionValue(grammar, args, STANDALONE) === undefined
      return isServed ? 'client' : undefined
    },
    standaloneVariables: flavour.standaloneVariables,
    workArguments({ nativeId, prompt, headless, options = [] }) {
      const session = nativeId ? ['--session', nativeId] : []
      if (!headless) return [...options, ...session, ...(prompt ? [`--prompt=${prompt}`] : [])]
      // `run` stores an argument that has a space inside quotes, and 2.x doubles what follows `--`.
      return ['run', ...session, ...(prompt?.split(/ (?!-)/) ?? []), ...options]
    },
    async adapt(work, version) {
      const { nativeId, prompt, env } = work
      return nativeId && prompt && env && !(await runsV2(version))
        ? resumingV1(flavour, { ...work, nativeId, env })
        : { work }
    },
    async standaloneOption(args, version) {
      const isShared = reading.kindOf(args) !== 'other' && optionValue(grammar, args, '--server') === undefined
      return isShared && (await runsV2(version)) ? STANDALONE : undefined
    },
  }
}

/** The full screen of 1.x drops the prompt of a session that it resumes. Our plugin sends it, or else the small screen does. */
function resumingV1(flavour: Flavour, work: Work & { nativeId: string; env: Environment }): Adapted {
  const { nativeId, prompt, headless, options = [], env } = work
  const given = (names: string): string | undefined => optionValue(grammarOf(flavour), options, names)
  // A prompt that names no agent goes to the default one, which may do more than the session's own.
  const agent = given('--agent') ?? lastAgent(flavour, env, nativeId)
  const named = agent && !given('--agent') ? [...options, '--agent', agent] : options
  if (headless || given('--mini') !== undefined) return { work: { ...work, options: named } }
  if (given('--pure') !== undefined || !glance(pluginPath(flavour, env)).includes(PROMPT_VARIABLE))
    return { work: { ...work, options: ['--mini', ...named] } }
  const message = { id: nativeId, agent, model: parseModel(given('-m --model') ?? ''), text: prompt }
  // The plugin in a shared server would not see the variable.
  const variables = { ...flavour.standaloneVariables, [PROMPT_VARIABLE]: JSON.stringify(message) }
  return { work: { ...work, prompt: undefined }, variables }
}
