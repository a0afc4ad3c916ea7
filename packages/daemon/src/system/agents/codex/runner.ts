import { among, type Grammar, optionValue, readingBy, splitArguments } from '../command-line.ts'
import type { Runner } from '../runner.ts'

const grammar: Grammar = {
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

const reading = readingBy(grammar)

export const runner: Runner = {
  ...reading,
  workArguments({ nativeId, prompt, headless, options = [] }) {
    const session = nativeId ? ['resume', nativeId] : []
    const request = prompt ? ['--', prompt] : []
    if (!headless) return [...session, ...options, ...request]
    const split = splitArguments(grammar, options).options
    const words = (before: boolean): string[] =>
      split.flatMap(({ name, words }) => (among(BEFORE_EXEC, name) === before ? words : []))
    // `exec resume` takes fewer options than `exec`, and no sandbox.
    return [...words(true), 'exec', ...words(false), ...session, ...request]
  },
  // `exec` serves itself.
  standaloneOption: async (args) =>
    reading.kindOf(args) === 'screen' && optionValue(grammar, args, '--remote') === undefined
      ? '--no-daemon'
      : undefined,
}
