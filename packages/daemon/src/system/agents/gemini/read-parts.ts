import type { Part, Text, ToolResult } from '../../../model/message.ts'
import { attachmentsIn, type ContentPart, imagesIn, outputOf, textIn, textsBeforeFiles } from '../gemini-parts.ts'
import { toolResult, unlessBlank } from '../parts.ts'
import { actionOf } from './actions.ts'
import type { Call, LoggedMessage } from './schema.ts'

const INJECTED =
  /^\s*<(session_context|hook_context)>.*?<\/\1>\s*|(?:(?<!\s)\s+)?<hook_context>(?:(?!<hook_context>).)*<\/hook_context>\s*$/gs
/** What Gemini says to the model in the user's name. */
const NUDGE =
  /^(?:System: |Background execution update:\n<background_output>|Please continue\.$|You have [^.]+\. You have one final chance|Here is (?:the user's editor context|a summary of changes in the user's editor context))/
/** What the user typed while Gemini worked. */
const STEERING = /^User (?:steering update|hints):\n<user_input>\n(.*)\n<\/user_input>\n/s
const WRAPPED = /^<untrusted_context[^>\n]*>\n(.*)\n<\/untrusted_context>$/s
const SHELL_FAILURE =
  /\n(?:Exit Code|Signal): (?!0\b|\(none\))\S+(?:\n(?:Signal|Background PIDs|Process Group PGID): .*)*$/
const SHELL_FRAME = /^Output: |\nProcess Group PGID: \d+$/g

/** What a person said in a `user` record, which may be nothing. */
export function promptParts({ content, displayContent }: LoggedMessage): Part[] {
  if (content.some(({ functionResponse }) => functionResponse)) return []
  const typed = displayContent?.length ? displayContent : content
  const texts = textsBeforeFiles(typed)
    .map((text) => text.replace(INJECTED, ''))
    .map((text) => STEERING.exec(text)?.[1] ?? text)
    .filter((text) => !NUDGE.test(text))
  return [...texts.flatMap((text) => unlessBlank('text', text)), ...attachmentsIn(content)]
}

/** What a person said in a record of results. */
export function steeringIn(content: readonly ContentPart[]): Text[] {
  return content.flatMap(({ text = '' }) => unlessBlank('text', STEERING.exec(text)?.[1] ?? ''))
}

/** A reply lists its calls, holds them among its content, or both. */
export function callsOf({ id, content, toolCalls }: LoggedMessage): Call[] {
  if (toolCalls.length > 0) return toolCalls
  return content.flatMap(({ functionCall: call }, index) => (call ? { ...call, id: call.id ?? `${id}_${index}` } : []))
}

export function replyParts(reply: LoggedMessage): Part[] {
  const thoughts = reply.thoughts.map(({ subject, description }) => `${subject}\n${description}`.trim()).filter(Boolean)
  return [
    ...thoughts.map((text): Part => ({ type: 'reasoning', text })),
    ...unlessBlank('text', textIn(reply.content)),
    ...callsOf(reply).map(
      ({ id, name, args = {} }): Part => ({ type: 'tool_call', id, name, input: args, action: actionOf(name, args) }),
    ),
  ]
}

/** A call's result, from parts that may also hold those of the calls made beside it. */
export function resultOf({ id, name, status }: Pick<Call, 'id' | 'name' | 'status'>, parts: ContentPart[]): ToolResult {
  const responses = parts.flatMap(({ functionResponse }) => functionResponse ?? [])
  const own = responses.find((each) => each.id === id) ?? responses[0]
  const text = (own ? outputOf(own) : textIn(parts)).replace(WRAPPED, '$1')
  const isShell = name === 'run_shell_command'
  const isError = status === 'error' || own?.response.error !== undefined || (isShell && SHELL_FAILURE.test(text))
  const images = imagesIn([...(own?.parts ?? []), ...(responses.length > 1 ? [] : parts)])
  const declined = status === 'cancelled' && /User (?:denied|did not allow)/.test(text)
  return toolResult(id, isShell ? text.replace(SHELL_FRAME, '') : text, { isError, declined, images })
}
