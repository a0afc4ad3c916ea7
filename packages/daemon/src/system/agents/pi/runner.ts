import { type Grammar, optionValue, readingBy } from '../command-line.ts'
import type { Runner } from '../runner.ts'

export const grammar: Grammar = {
  flags: `-p --print -c --continue -r --resume --no-session -nt --no-tools -nbt --no-builtin-tools -ne --no-extensions
    -ns --no-skills -np --no-prompt-templates --no-themes -nc --no-context-files --verbose --offline`,
  once: '-c --continue -r --resume --session --fork',
  headless: '-p --print',
  other: '-h --help -v --version --export --list-models install remove uninstall update list config',
}

const reading = readingBy(grammar)

export const runner: Runner = {
  ...reading,
  kindOf(args) {
    const kind = reading.kindOf(args)
    const mode = optionValue(grammar, args, '--mode')
    if (kind === 'other' || mode === 'rpc') return 'other'
    return mode === 'json' ? 'headless' : kind
  },
  workArguments: ({ nativeId, prompt, headless, options = [] }) => [
    ...(nativeId ? ['--session', nativeId] : []),
    ...(headless ? ['--print'] : []),
    // Pi has no `--`, and takes a leading dash for an option and a leading @ for a file.
    ...(prompt ? [/^[-@]/.test(prompt) ? ` ${prompt}` : prompt] : []),
    // Last, or an extension's flag would take the prompt for its value.
    ...options,
  ],
}
