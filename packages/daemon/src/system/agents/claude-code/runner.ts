import { type Grammar, optionValue, readingBy } from '../command-line.ts'
import type { Runner } from '../runner.ts'
import { stalls } from './stalls.ts'

export const grammar: Grammar = {
  flags: `-c --continue -p --print --fork-session --allow-account-switch --allow-dangerously-skip-permissions
    --dangerously-skip-permissions --ax-screen-reader --bare --brief --chrome --no-chrome --disable-slash-commands
    --exclude-dynamic-system-prompt-sections --forward-subagent-text --ide --include-hook-events --include-partial-messages
    --no-session-persistence --replay-user-messages --restricted --safe-mode --strict-mcp-config --tmux --verbose`,
  lists: `--add-dir --allowedTools --allowed-tools --disallowedTools --disallowed-tools --betas --file --mcp-config --tools`,
  once: `-c --continue -r --resume --fork-session --session-id --from-pr --teleport -n --name -w --worktree --tmux --file
    --input-format --replay-user-messages`,
  headless: '-p --print',
  other: `-h --help -v --version --bg --background --cloud --desktop --environment accept-program agents attach auth auto-mode
    doctor gateway import install logs mcp plugin plugins purge respawn rm setup-token stop kill ultrareview update upgrade`,
}

export const runner: Runner = {
  ...readingBy(grammar),
  workArguments: ({ nativeId, prompt, headless, options = [] }) => [
    ...options,
    ...(headless ? ['--print'] : []),
    ...(nativeId ? ['--resume', nativeId] : []),
    ...(prompt ? ['--', prompt] : []),
  ],
  stalls(start) {
    const given = (name: string): string | undefined => optionValue(grammar, start.options ?? [], name)
    const skips = given('--dangerously-skip-permissions') !== undefined
    return stalls(start, skips ? 'bypassPermissions' : given('--permission-mode'))
  },
}
