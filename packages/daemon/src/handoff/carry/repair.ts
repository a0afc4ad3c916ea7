import { randomBytes } from 'node:crypto'
import type { AnsweredCall, History, Prompt, Reply } from '../../model/history.ts'
import type { Message, Part, ToolCall, ToolResult } from '../../model/message.ts'
import { asToolInput, asToolName, mapStrings } from './values.ts'

const INTERRUPTED = 'This call was interrupted before it gave a result. It may or may not have taken effect.'
const OPENING = '(The start of this conversation is not available.)'
const CLOSING = '(The session ended here, before this turn was finished.)'

/**
 * Reshapes any conversation into one that every provider accepts. Results are paired with their calls wherever they
 * lie; a call without one is answered as interrupted, and a result without one becomes text. Reasoning is dropped,
 * since only its own provider can verify it, and so are notices of errors and interruptions.
 */
export function repair(messages: readonly Message[]): History {
  const history: History = []
  const unanswered = new Map<string, { call: AnsweredCall; reply: Reply }[]>()
  const idPrefix = `call_${randomBytes(6).toString('hex')}_`
  let callCount = 0
  /** The reply that further calls may join: none of its own has been answered. */
  let open: Reply | undefined

  function newReply(): Reply {
    open = { role: 'assistant', calls: [] }
    history.push(open)
    return open
  }

  function say(text: string): void {
    if (!text.trim()) return
    const reply = open?.calls.length === 0 ? open : newReply()
    reply.text = reply.text ? `${reply.text}\n\n${text}` : text
  }

  function ask(parts: Prompt['parts']): void {
    const kept = parts.filter((part) => part.type !== 'text' || part.text.trim())
    if (kept.length === 0) return
    history.push({ role: 'user', parts: kept })
    open = undefined
  }

  function call({ id, name, input, action }: ToolCall): void {
    const reply = open ?? newReply()
    const fresh = { id: idPrefix + ++callCount, name: asToolName(name), input: asToolInput(input, action), action }
    const made: AnsweredCall = { ...fresh, output: INTERRUPTED, isError: true, images: [] }
    reply.calls.push(made)
    // Some providers reuse ids from turn to turn, so a result belongs to the latest reply that is waiting for one.
    unanswered.set(id, [...(unanswered.get(id) ?? []).filter((other) => other.reply === reply), { call: made, reply }])
  }

  function answer({ callId, output, isError = false, images = [] }: ToolResult): void {
    const waiting = unanswered.get(callId)?.shift()
    if (!waiting) {
      if (output.trim()) say(`[Result of an earlier tool call]\n${output}`)
      return
    }
    Object.assign(waiting.call, { output: output.trim() ? output : '(no output)', isError, images })
    if (open === waiting.reply) open = undefined
  }

  function take(part: Part, role: Message['role']): void {
    if (part.type === 'tool_call') call(part)
    else if (part.type === 'tool_result') answer(part)
    else if (part.type === 'text' && role === 'assistant') say(part.text)
    else if (part.type === 'notice' && part.kind === 'finished') say(`[Background work finished]\n${part.text}`)
    else if (part.type === 'summary' && part.text.trim())
      ask([{ type: 'text', text: `[Summary of the conversation so far]\n${part.text}` }])
  }

  for (const { role, parts } of messages) {
    for (const part of parts) take(part, role)
    if (role === 'user') ask(parts.filter((part) => part.type === 'image' || part.type === 'text'))
  }

  if (history[0]?.role !== 'user') history.unshift({ role: 'user', parts: [{ type: 'text', text: OPENING }] })
  if (!open || open.calls.length > 0) say(CLOSING)
  return mapStrings(history, (text) => text.toWellFormed())
}
