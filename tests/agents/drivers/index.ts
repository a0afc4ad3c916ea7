import { claudeCode } from './claude-code.ts'
import { codex } from './codex.ts'
import { copilot } from './copilot.ts'
import { gemini } from './gemini.ts'
import { kilo } from './kilo.ts'
import { opencode } from './opencode.ts'
import { opencode2 } from './opencode2.ts'
import { pi } from './pi.ts'
import { qwen } from './qwen.ts'

/** The two OpenCodes are no neighbours, and 1.x comes first: it refuses a database that 2.x made. */
export const drivers = [claudeCode, codex, opencode, gemini, pi, copilot, qwen, kilo, opencode2]

/** Each agent with the next, so that a test covers every source and every target without covering every pair. */
export const ring = drivers.map((source, index) => ({ source, target: drivers[index + 1] ?? claudeCode }))

/** The agents that start several times faster than the rest, for the slice of a test that repeats for each. */
export const quickDrivers = [claudeCode, codex]

export const quickRing = [
  { source: claudeCode, target: codex },
  { source: codex, target: claudeCode },
]
