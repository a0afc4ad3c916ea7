import { among, type Grammar, readingBy } from '../command-line.ts'
import type { Runner } from '../runner.ts'
import { chatFolder, placeOf } from './places.ts'

export const grammar: Grammar = {
  flags: `-p --print -f --force --yolo --plan --trust --approve-mcps --continue --stream-partial-output
    --skip-worktree-setup -c --cloud`,
  once: '--resume --continue --workspace -w --worktree --worktree-base --skip-worktree-setup -n --name',
  headless: '-p --print',
  other: `-h --help -v --version --list-models -c --cloud help login logout status whoami about models mcp acp worker sandbox
    update upgrade create-chat generate-rule rule install-shell-integration uninstall-shell-integration`,
}

export const runner: Runner = {
  ...readingBy(grammar),
  workArguments: ({ nativeId, prompt, headless, options = [] }) => [
    ...options,
    ...(nativeId ? [`--resume=${nativeId}`] : []),
    ...(headless ? ['--print'] : []),
    ...(prompt ? [asOperand(prompt)] : []),
  ],
  resumeObstacle(path) {
    const place = placeOf(path)
    return place && chatFolder(place) ? undefined : "Cursor's command line resumes only the chats in its own store."
  },
}

/** Cursor's documents name no `--`, so a space keeps a prompt from being read as an option or a subcommand. */
function asOperand(prompt: string): string {
  return prompt.startsWith('-') || among(`${grammar.other} ls resume agent`, prompt) ? ` ${prompt}` : prompt
}
