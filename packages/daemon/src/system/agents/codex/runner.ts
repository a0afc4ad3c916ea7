import { among, type Grammar, optionValue, readingBy, splitArguments } from '../command-line.ts'
import type { Runner } from '../runner.ts'
import { stalls } from './stalls.ts'

export const grammar: Grammar = {
  flags: `--last --all --include-non-interactive --strict-config --oss --approve-for-me --worktree --search --no-alt-screen
    --no-daemon --dangerously-bypass-approvals-and-sandbox --yolo --full-auto --dangerously-bypass-hook-trust
    --skip-git-repo-check --trust --ephemeral --ignore-user-config --ignore-rules --json`,
  lists: '-i --image',
  once: '--last --all --include-non-interactive -i --image -C --cd --worktree',
  headless: 'exec e',
  other: `-h --help -V --version --cloud agents review login logout mcp mcp-server plugin app app-server remote-control
    completion update doctor sandbox debug apply cloud queue archive delete migrate-rollouts migrate-nfs-db unarchive
    exec-server features help`,
}

/** `exec` refuses these after its name. */
const BEFORE_EXEC = '-a --ask-for-approval --search --no-alt-screen --no-daemon'
/** The screen refuses these, and does no more without them. One list of the user's then serves both. */
const EXEC_ONLY = '--skip-git-repo-check --json --color -o --output-last-message --output-schema'

const reading = readingBy(grammar)

export const runner: Runner = {
  ...reading,
  workArguments({ nativeId, prompt, headless, options = [] }) {
    const session = nativeId ? ['resume', nativeId] : []
    const request = prompt ? ['--', prompt] : []
    const { options: split } = splitArguments(grammar, options)
    const only = (names: string): string[] => split.flatMap(({ name, words }) => (among(names, name) ? words : []))
    const but = (names: string): string[] => split.flatMap(({ name, words }) => (among(names, name) ? [] : words))
    if (!headless) return [...session, ...but(EXEC_ONLY), ...request]
    // `exec resume` takes fewer options than `exec`, and no sandbox.
    return [...only(BEFORE_EXEC), 'exec', ...but(BEFORE_EXEC), ...session, ...request]
  },
  stalls: (start) => stalls(start, (names) => optionValue(grammar, start.options ?? [], names) !== undefined),
  // `exec` serves itself.
  standaloneOption: async (args) =>
    reading.kindOf(args) === 'screen' && optionValue(grammar, args, '--remote') === undefined
      ? '--no-daemon'
      : undefined,
}
