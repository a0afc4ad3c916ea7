import type { MessageView } from '../../src/history/sessions/view.ts'
import { isHandshakes } from '../../src/model/marks.ts'
import type { ToolCall, ToolResult } from '../../src/model/message.ts'

export interface Entry {
  message: MessageView
  /** Set where the speaker changes. */
  speaker?: 'user' | 'assistant' | 'handshake'
}

export interface Arrangement {
  entries: Entry[]
  /** By their call, since some models reuse call ids. With the id of the message that held each. */
  results: Map<ToolCall, { result: ToolResult; message: number }>
}

/** Moves each tool result under its call. One whose call is not among the messages stays where it is. */
export function arrange(messages: MessageView[]): Arrangement {
  const unanswered = new Map<string, ToolCall>()
  const results: Arrangement['results'] = new Map()
  const entries: Entry[] = []
  let speaking = ''
  for (const message of messages) {
    const parts = message.parts.filter((part) => {
      if (part.type === 'tool_call') unanswered.set(part.id, part)
      if (part.type !== 'tool_result') return true
      const call = unanswered.get(part.callId)
      if (!call) return true
      unanswered.delete(call.id)
      results.set(call, { result: part, message: message.id })
      return false
    })
    if (parts.length === 0) continue
    const speaker = speakerOf(message)
    const voice = `${speaker} ${message.agent} ${message.live}`
    entries.push({ message: { ...message, parts }, speaker: voice === speaking ? undefined : speaker })
    speaking = voice
  }
  return { entries, results }
}

function speakerOf(message: MessageView): Entry['speaker'] {
  if (isHandshakes(message)) return 'handshake'
  return message.role === 'system' ? undefined : message.role === 'user' ? 'user' : 'assistant'
}
