import { dirname, join } from 'node:path'
import { type Grammar, optionValue, readingBy, splitArguments } from '../command-line.ts'
import type { Runner, Start } from '../runner.ts'
import { lastSet } from '../settings-file.ts'
import { trustLevel } from '../trusted-folders.ts'
import { qwenFolder } from './folders.ts'
import { settingsAt } from './settings.ts'

export const grammar: Grammar = {
  flags: `-c --continue --fork-session -d --debug --bare --safe-mode --insecure --chat-recording -s --sandbox -y --yolo
    --telemetry --telemetry-log-prompts --experimental-lsp --openai-logging --screen-reader --include-partial-messages
    --restore-ask-user-question`,
  lists: `--fallback-model --allowed-mcp-server-names --allowed-tools -e --extensions --include-directories --add-dir
    --core-tools --exclude-tools --disabled-slash-commands`,
  once: '-i --prompt-interactive -c --continue -r --resume --session-id --fork-session --worktree --input-format',
  headless: '-p --prompt',
  other: `-h --help -v --version --acp --experimental-acp -l --list-extensions
    auth board channel extensions hooks mcp review sandbox serve sessions update`,
}

const reading = readingBy(grammar)

export const runner: Runner = {
  ...reading,
  kindOf(args) {
    const kind = reading.kindOf(args)
    // A bare prompt is answered without a screen.
    const isBare =
      splitArguments(grammar, args).first && optionValue(grammar, args, '-i --prompt-interactive') === undefined
    return kind === 'screen' && isBare ? 'headless' : kind
  },
  whileStarting: 'Initializing...',
  workArguments: ({ nativeId, prompt, file, headless, options = [] }) => [
    ...options,
    ...(nativeId ? ['--resume', nativeId] : []),
    // It asks before it reads a file outside its workspace.
    ...(file ? [`--include-directories=${dirname(file)}`] : []),
    ...(prompt ? [`${headless ? '--prompt' : '--prompt-interactive'}=${prompt}`] : []),
  ],
  stalls,
}

function stalls(start: Start): string[] {
  const { env, cwd, headless, options = [] } = start
  if (headless) return []
  const layers = settingsAt(start)
  const knowsSignIn =
    lastSet(layers, ({ security }) => security?.auth?.selectedType) ||
    optionValue(grammar, options, '--auth-type') ||
    env.OPENAI_MODEL ||
    env.QWEN_MODEL
  const rules = env.QWEN_CODE_TRUSTED_FOLDERS_PATH || join(qwenFolder(env), 'trustedFolders.json')
  const asksTrust = layers[0]?.security?.folderTrust?.enabled && !trustLevel(rules, cwd)
  return [
    ...(knowsSignIn ? [] : ['Qwen Code would ask how to sign in: start `qwen` once, and answer.']),
    ...(asksTrust ? ['Qwen Code would ask whether to trust this folder: start `qwen` here once, and answer.'] : []),
  ]
}
