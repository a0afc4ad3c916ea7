import { realpathSync } from 'node:fs'
import { dirname } from 'node:path'
import { unlessUnreadable } from '@handshake/core/user-file'
import { projectOf } from '../../git/project.ts'
import { type Grammar, readingBy } from '../command-line.ts'
import { isInside } from '../instruction-files.ts'
import type { Runner, Start } from '../runner.ts'
import { userSettings } from './settings.ts'

export const grammar: Grammar = {
  flags: `--continue --fleet --trust-folder -s --silent --disable-client-telemetry --enable-memory --allow-all --yolo
    --allow-all-tools --allow-all-paths --allow-all-urls --allow-all-mcp-server-instructions --disallow-temp-dir --banner
    --screen-reader --plain-diff --share-gist --disable-builtin-mcps --enable-all-github-mcp-tools --autopilot --plan
    --experimental --remote --remote-export --assisted-approval --no-custom-instructions --no-auto-update --no-ask-user
    --no-color --no-experimental --no-bash-env --no-mouse --no-remote --no-remote-export --no-eager-powershell-resolution`,
  lists: '--allow-tool --deny-tool --available-tools --excluded-tools --secret-env-vars --allow-url --deny-url',
  once: '-i --interactive -r --resume --continue --session-id -n --name -C -w --worktree --attachment --fleet --trust-folder',
  headless: '-p --prompt',
  other: `-h --help -v --version --acp --connect --environment-host app login help init config update version workflow sessions
    memories plugin mcp skill instruction lsp sandbox completion`,
}

export const runner: Runner = {
  ...readingBy(grammar),
  workArguments: ({ nativeId, prompt, file, headless, options = [] }) => [
    ...options,
    ...(nativeId ? ['--resume', nativeId] : []),
    // Copilot asks before it reads a file outside its directory.
    ...(file ? [`--add-dir=${dirname(file)}`] : []),
    ...(prompt ? [`${headless ? '--prompt' : '--interactive'}=${prompt}`] : []),
  ],
  stalls: (start) =>
    start.headless || isTrusted(start)
      ? []
      : ['Copilot CLI would ask whether to trust this folder: start `copilot` here once, and have it remember.'],
}

/** Trust in a folder covers all that is inside it, and a repository's other worktrees. */
function isTrusted({ cwd, env }: Start): boolean {
  const folders = userSettings(env).flatMap(({ trustedFolders = [] }) => trustedFolders)
  const places = [cwd, projectOf(cwd)]
  const covers = (folder: string): boolean =>
    places.some((place) => isInside(place, unlessUnreadable(() => realpathSync(folder)) ?? folder))
  return env.COPILOT_ALLOW_ALL === 'true' || folders.some(covers)
}
