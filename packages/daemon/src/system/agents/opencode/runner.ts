import { type Grammar, optionValue, readingBy } from '../command-line.ts'
import type { Runner } from '../runner.ts'
import { isV2, STANDALONE } from './version.ts'

/** Of 1.x and 2.x together. */
const grammar: Grammar = {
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
    if (headless) return ['run', ...options, ...session, ...(prompt ? ['--', prompt] : [])]
    // The full screen of 1.x drops the prompt of a session that it resumes.
    const screen = nativeId && prompt ? ['--mini'] : []
    return [...screen, ...options, ...session, ...(prompt ? [`--prompt=${prompt}`] : [])]
  },
  async standaloneOption(args, version) {
    const isShared = reading.kindOf(args) !== 'other' && optionValue(grammar, args, '--server') === undefined
    return isShared && isV2(await version()) ? STANDALONE : undefined
  },
}
