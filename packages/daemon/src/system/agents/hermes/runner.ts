import { dirname } from 'node:path'
import { type Grammar, readingBy, splitArguments } from '../command-line.ts'
import type { Runner } from '../runner.ts'
import { find, profileAt } from './locate.ts'

export const grammar: Grammar = {
  flags: `-w --worktree --no-restore-cwd --create-if-missing --accept-hooks --yolo --pass-session-id --ignore-user-config
    --ignore-rules --safe-mode --tui --cli --dev -v --verbose -Q --quiet --checkpoints`,
  once: `-q --query --query-file --image -r --resume -c --continue --create-if-missing --in --no-restore-cwd -w --worktree
    --usage-file`,
  headless: '-z --oneshot',
  other: '-h --help -V --version',
}

const reading = readingBy(grammar)

export const runner: Runner = {
  ...reading,
  kindOf(args) {
    // Hermes takes no bare prompt, so any plain word is a subcommand.
    const { first = 'chat', options } = splitArguments(grammar, args)
    const kind = first === 'chat' ? reading.kindOf(args) : 'other'
    const isQuiet = options.some(({ name, values }) => /^(-Q|--quiet)$/.test(name) || values[0] === 'stream-json')
    return kind === 'screen' && isQuiet ? 'headless' : kind
  },
  workArguments({ nativeId, prompt, headless, options = [], env }) {
    const source = nativeId && env ? find(env, nativeId) : undefined
    const profile = source && profileAt(dirname(source.path))
    return [
      ...(profile ? ['--profile', profile] : []),
      ...(prompt ? ['chat'] : []),
      ...options,
      ...(nativeId ? ['--resume', nativeId] : []),
      // Not `-z`, which approves every command.
      ...(headless ? ['--quiet'] : []),
      ...(prompt ? ['-q', prompt] : []),
    ]
  },
}
