import { dirname } from 'node:path'
import { type Grammar, optionValue, readingBy } from '../command-line.ts'
import type { Runner, Start } from '../runner.ts'
import { promptObstacle, stalls } from './stalls.ts'

export const grammar: Grammar = {
  flags: '-d --debug --skip-trust -s --sandbox -y --yolo --screen-reader --raw-output --accept-raw-output-risk',
  once: '-i --prompt-interactive -r --resume --session-file --session-id -w --worktree',
  headless: '-p --prompt',
  other: `-h --help -v --version --acp --experimental-acp -l --list-extensions --list-models --list-sessions --delete-session
    mcp extensions extension skills skill hooks hook gemma models`,
}

export const runner: Runner = {
  ...readingBy(grammar),
  workArguments: ({ nativeId, prompt, file, headless, options = [] }) => [
    ...options,
    ...(nativeId ? ['--resume', nativeId] : []),
    // Gemini reads no file outside its workspace.
    ...(file ? [`--include-directories=${dirname(file)}`] : []),
    ...(prompt ? [`${headless ? '--prompt' : '--prompt-interactive'}=${prompt}`] : []),
  ],
  stalls: (start) => stalls(start, skipsTrust(start)),
  promptObstacle: (start) => promptObstacle(start, skipsTrust(start)),
}

function skipsTrust({ options = [] }: Start): boolean {
  return optionValue(grammar, options, '--skip-trust') !== undefined
}
