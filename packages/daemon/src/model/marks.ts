import { type Message, type Part, textOf } from './message.ts'

/** Opens everything that Handshake itself writes into a conversation. */
export const MARK = '[Handshake]'

const MARKED_LINE = /^\[Handshake\] .*\n*/gm

export function marked(role: 'user' | 'assistant', text: string): Message {
  return { role, parts: [{ type: 'text', text: `${MARK} ${text}` }] }
}

/** The last message of a copy that a restore writes. */
export const END_OF_COPY = marked('assistant', 'Noted. Ready to carry on.')

/** In its place, where a usage limit cut the work off. */
export const END_OF_CUT_COPY = marked(
  'assistant',
  'Noted. A usage limit cut the last request off, and it is not finished.',
)

export function endsCopy(message: Message): boolean {
  return (
    message.role === 'assistant' && [END_OF_COPY, END_OF_CUT_COPY].some((end) => textOf(message).endsWith(textOf(end)))
  )
}

/** Whether a prompt is Handshake's. `opencode run` puts quotes around one. */
export function isMarked(prompt: string): boolean {
  return prompt.startsWith(MARK) || prompt.startsWith(`"${MARK}`)
}

/** Whether a part of a prompt is Handshake's. */
export function isNote({ role }: Pick<Message, 'role'>, part: Part): boolean {
  return role === 'user' && part.type === 'text' && isMarked(part.text)
}

export function holdsNote(message: Message): boolean {
  return message.parts.some((part) => isNote(message, part))
}

/** Whether Handshake wrote all of a message. */
export function isHandshakes(message: Message): boolean {
  return withoutMarks([message]).length === 0
}

/** A conversation without what Handshake added to it: whole prompts, and single lines within replies. */
export function withoutMarks<T extends Message>(messages: readonly T[]): readonly T[] {
  const hasMark = ({ parts }: T): boolean => parts.some((part) => part.type === 'text' && part.text.includes(MARK))
  if (!messages.some(hasMark)) return messages
  return messages.flatMap((message) => {
    const parts = message.parts.flatMap((part): Message['parts'] => {
      if (part.type !== 'text' || !part.text.includes(MARK)) return [part]
      if (message.role === 'user') return isMarked(part.text) ? [] : [part]
      const text = part.text.replace(MARKED_LINE, '').trim()
      return text ? [{ ...part, text }] : []
    })
    return parts.length > 0 ? { ...message, parts } : []
  })
}

/** Puts a restored session to work. It names no request, since arguments are public and the conversation has it. */
export const CONTINUE_PROMPT = `${MARK} Go on with the last request from where it stopped. Check what is done already before repeating a step.`

/** The first prompt of a session that starts from a brief. The brief goes by file, since arguments are small and public. */
export function briefPrompt(sessionId: string, path: string, checkpointId?: string): string {
  const origin = checkpointId ? `${sessionId} from checkpoint ${checkpointId}` : sessionId
  // Not last, where it would open OpenCode's file menu and keep the prompt from being sent.
  return `${MARK} Carry on session ${origin}. Its brief is @${path} (read it if it is not shown). Go on from where it stopped.`
}

/** The session that a first prompt says it carries on. */
export function briefOrigin(prompt: string): { sessionId: string; checkpointId?: string } | undefined {
  const [, sessionId, checkpointId] =
    /^"?\[Handshake\] Carry on session (\w+)(?: from checkpoint (\w+))?\./.exec(prompt) ?? []
  return sessionId ? { sessionId, checkpointId } : undefined
}
