import type { Environment } from '@handshake/core/environment'
import { glance } from '@handshake/core/user-file'
import { type Grammar, optionValue, readingBy } from '../command-line.ts'
import type { Adapted, Runner, Work } from '../runner.ts'
import { pluginPath } from './install.ts'
import { lastAgent } from './v1/last-agent.ts'
import { PROMPT_VARIABLE } from './v1/plugin.ts'
import { parseModel } from './v1/preferences.ts'
import { isV2, STANDALONE } from './version.ts'

/** Of 1.x and 2.x together. */
export const grammar: Grammar = {
  flags:
    '-c --continue --fork --print-logs --pure --mdns --auto --mini --no-replay --thinking -i --interactive --standalone',
  once: '-c --continue -s --session --fork --prompt --command -f --file --title --dir',
  headless: 'run',
  other: `-h --help -v --version --wizard --completions completion acp mcp attach debug providers auth agent upgrade update
    uninstall serve web models stats export import github pr session plugin plug db api service reload pair`,
}

const reading = readingBy(grammar)

export const runner: Runner = {
  ...reading,
  workArguments({ nativeId, prompt, headless, options = [] }) {
    const session = nativeId ? ['--session', nativeId] : []
    if (!headless) return [...options, ...session, ...(prompt ? [`--prompt=${prompt}`] : [])]
    // `run` stores an argument that has a space inside quotes, and 2.x doubles what follows `--`.
    return ['run', ...session, ...(prompt?.split(/ (?!-)/) ?? []), ...options]
  },
  async adapt(work, version) {
    const { nativeId, prompt, env } = work
    return nativeId && prompt && env && !isV2(await version()) ? resumingV1({ ...work, nativeId, env }) : { work }
  },
  async standaloneOption(args, version) {
    const isShared = reading.kindOf(args) !== 'other' && optionValue(grammar, args, '--server') === undefined
    return isShared && isV2(await version()) ? STANDALONE : undefined
  },
}

/** The full screen of 1.x drops the prompt of a session that it resumes. Our plugin sends it, or else the small screen does. */
function resumingV1(work: Work & { nativeId: string; env: Environment }): Adapted {
  const { nativeId, prompt, headless, options = [], env } = work
  const given = (names: string): string | undefined => optionValue(grammar, options, names)
  // A prompt that names no agent goes to the default one, which may do more than the session's own.
  const agent = given('--agent') ?? lastAgent(env, nativeId)
  const named = agent && !given('--agent') ? [...options, '--agent', agent] : options
  if (headless || given('--mini') !== undefined) return { work: { ...work, options: named } }
  if (given('--pure') !== undefined || !glance(pluginPath(env)).includes(PROMPT_VARIABLE))
    return { work: { ...work, options: ['--mini', ...named] } }
  const message = { id: nativeId, agent, model: parseModel(given('-m --model') ?? ''), text: prompt }
  return { work: { ...work, prompt: undefined }, variables: { [PROMPT_VARIABLE]: JSON.stringify(message) } }
}
