import { partsOf, type ToolResult } from '../../src/model/message.ts'
import type { MessageView } from '../../src/sessions/view.ts'

export interface Entry {
  message: MessageView
  /** Set where the speaker changes. */
  speaker?: 'user' | 'assistant'
}

export interface Arrangement {
  entries: Entry[]
  /** By the id of their call, with the id of the message that held each. */
  results: Map<string, { result: ToolResult; message: number }>
}

/** Moves each tool result under its call. One whose call is not among the messages stays where it is. */
export function arrange(messages: MessageView[]): Arrangement {
  const calls = new Set(partsOf(messages, 'tool_call').map(({ id }) => id))
  const results: Arrangement['results'] = new Map()
  const entries: Entry[] = []
  let speaking: Entry['speaker']
  for (const message of messages) {
    const parts = message.parts.filter((part) => {
      if (part.type !== 'tool_result' || !calls.has(part.callId) || results.has(part.callId)) return true
      results.set(part.callId, { result: part, message: message.id })
      return false
    })
    if (parts.length === 0) continue
    const speaker = message.role === 'system' ? undefined : message.role === 'user' ? 'user' : 'assistant'
    entries.push({ message: { ...message, parts }, speaker: speaker === speaking ? undefined : speaker })
    speaking = speaker
  }
  return { entries, results }
}
