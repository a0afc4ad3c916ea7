import { isOutcome, type ToolCall, type ToolResult } from '../model/message.ts'
import { ending } from '../model/text.ts'
import type { Progress } from './handoff.ts'
import { isSameJob, type ShellStep, workIn } from './shell-steps.ts'

/** After this many commands that passed, or this many prompts, the work has left a failure behind. */
const PASSES_TO_MOVE_ON = 5
const PROMPTS_TO_MOVE_ON = 3

/** The agent's own account of a command that was stopped or never started. */
const NOT_RUN =
  /\[Request interrupted|^Exit code:? 130\b|^<tool_use_error>|^Permission (to use|for this)|^PreToolUse:|requires approval|\b(interrupted|aborted|cancell?ed|rejected|denied) by (the )?user|\buser (aborted|cancell?ed|rejected|denied|declined)|^(Command|Tool execution|Operation) (was )?(aborted|cancell?ed|interrupted)/im
const STILL_FAILS = /\bFAIL(ED)?\b|\b[1-9]\d* (failed|failing)\b/
const NO_MATCH = /\|\s*(e?grep|rg)\b[^|;&]*$/
const ONLY_A_STATUS = /^(Exit code:? 1)?$/i

interface Run {
  call: ToolCall
  result?: ToolResult
  turn: number
}

/** The last command that failed at its job, unless that job has passed since or the work has moved on. */
export function lastFailure(runs: readonly Run[], turns: number): Progress['lastFailure'] {
  const passed: ShellStep[][] = []
  for (const { call, result, turn } of runs.toReversed()) {
    if (passed.length >= PASSES_TO_MOVE_ON || turns - turn >= PROMPTS_TO_MOVE_ON) break
    if (call.action?.kind !== 'shell' || !result || !isOutcome(result)) continue
    const { command } = call.action
    const output = result.output.trim()
    const steps = workIn(command)
    if (!result.isError) {
      // A pipe hides the status of what went into it.
      passed.push(command.includes('|') && STILL_FAILS.test(output) ? [] : steps)
      continue
    }
    const job = steps.at(-1)
    if (!job || NOT_RUN.test(output) || (NO_MATCH.test(command) && ONLY_A_STATUS.test(output))) continue
    if (!passed.flat().some((step) => isSameJob(step, job))) return { command, output: ending(output, 1200) }
  }
  return null
}
