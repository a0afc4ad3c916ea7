import { claudeCode } from './claude-code.ts'
import { codex } from './codex.ts'
import { gemini } from './gemini.ts'
import { opencode } from './opencode.ts'
import { pi } from './pi.ts'

export const drivers = [claudeCode, codex, opencode, gemini, pi]

/** Each agent with the next, so that a test covers every source and every target without covering every pair. */
export const ring = drivers.map((source, index) => ({ source, target: drivers[index + 1] ?? claudeCode }))
