import { isObject } from '@handshake/core/files'
import { z } from 'zod'
import type { Change } from '../../../model/change.ts'
import { inRun, statusAt } from '../parts.ts'
import { isWrapperTitle, readGoal, readReview, readTyped } from './prompt.ts'
import { readActivity } from './read-activity.ts'
import { failureStatus, readRateLimits } from './read-limits.ts'
import { type Fields, mark, reading, say, type Thread, unknown } from './thread.ts'

const Failure = z.object({ message: z.string(), codex_error_info: z.unknown().optional() })
const Rollback = z.object({ num_turns: z.number() })
const LegacyMcpCall = z.object({
  invocation: z.looseObject({}),
  result: z.object({ Ok: z.unknown().optional(), Err: z.string().optional() }),
})

/** Events that repeat a response item, or say nothing about the conversation. */
const BOOKKEEPING = new Set(
  `agent_message agent_reasoning agent_reasoning_raw_content collab_agent_interaction_end collab_agent_spawn_end
  collab_close_end collab_resume_end collab_waiting_end context_compacted dynamic_tool_call_request
  dynamic_tool_call_response exited_review_mode guardian_assessment image_generation_end
  item_started thread_settings_applied undo_completed
  web_search_end`.split(/\s+/),
)

/** A legacy file has an event for each kind of item that a paginated one has. */
const LEGACY_ITEMS = new Map([
  ['exec_command_end', 'CommandExecution'],
  ['patch_apply_end', 'FileChange'],
  ['view_image_tool_call', 'ImageView'],
  ['sub_agent_activity', 'SubAgentActivity'],
])

function isFromExec({ turn_attribution: attribution }: Fields): boolean | undefined {
  const trigger = isObject(attribution) ? attribution.turn_trigger : undefined
  // Any other is Codex's own doing, as when it goes on towards a goal.
  return trigger === 'exec' || trigger === 'user' ? trigger === 'exec' : undefined
}

export function readEvent(thread: Thread, event: Fields): Change[] {
  const type = String(event.type)
  switch (type) {
    case 'item_completed':
      return isObject(event.item) ? readActivity(thread, event.item) : unknown('malformed item_completed')
    case 'user_message':
      return readTyped(thread, event)
    case 'thread_goal_updated':
      return readGoal(thread, event)
    case 'entered_review_mode':
      return readReview(thread, event)
    case 'task_started':
    case 'turn_started':
      thread.headless = isFromExec(event) ?? thread.headless
      thread.stillFailed ||= thread.errored
      thread.errored = undefined
      return thread.stillFailed ? [] : statusAt(thread.time, { status: 'running' })
    case 'token_count':
      return readRateLimits(thread, event.rate_limits)
    case 'task_complete':
    case 'turn_complete':
      if (thread.errored) return []
      return isObject(event.error)
        ? readFailure(thread, event.error)
        : statusAt(thread.time, inRun(thread.headless, { status: 'idle' }))
    case 'error':
      return readFailure(thread, event)
    case 'turn_aborted':
      return [
        ...say(thread, 'system', [{ type: 'notice', kind: 'interrupted', text: 'The turn was interrupted.' }]),
        ...statusAt(thread.time, inRun(thread.headless, { status: 'idle' })),
      ]
    case 'thread_rolled_back':
      return reading(Rollback, event, ({ num_turns: count }) =>
        count > 0 ? [mark(thread, `rollback:${count}`, { at: 'prompts-back', count })] : [],
      )
    case 'thread_name_updated':
      return titled(event.thread_name)
    case 'mcp_tool_call_end':
      return reading(LegacyMcpCall, event, ({ invocation, result: { Ok: result, Err: message } }) => {
        const failed = message !== undefined || (isObject(result) && result.isError === true)
        const outcome = { result, success: !failed, error: message === undefined ? undefined : { message } }
        return readActivity(thread, { ...invocation, ...outcome, type: 'McpToolCall', id: event.call_id })
      })
    default: {
      if (BOOKKEEPING.has(type)) return []
      const item = LEGACY_ITEMS.get(type)
      if (!item) return unknown(`event_msg/${type}`)
      return readActivity(thread, { ...event, type: item, id: event.call_id ?? event.event_id })
    }
  }
}

/** Call it when a turn shows that it goes to the model. */
export function resumed(thread: Thread): Change[] {
  if (!thread.stillFailed) return []
  thread.stillFailed = undefined
  return statusAt(thread.time, { status: 'running' })
}

export function titled(text: unknown): Change[] {
  // Codex does not record whether the user or the model chose a title.
  return typeof text === 'string' && text && !isWrapperTitle(text)
    ? [{ type: 'facts', title: { text, by: 'agent' } }]
    : []
}

function readFailure(thread: Thread, failure: Fields): Change[] {
  thread.errored = true
  return reading(Failure, failure, ({ message, codex_error_info: code }) => {
    return [
      ...say(thread, 'system', [{ type: 'notice', kind: 'error', text: message }]),
      ...statusAt(thread.time, failureStatus(thread, message, code)),
    ]
  })
}
