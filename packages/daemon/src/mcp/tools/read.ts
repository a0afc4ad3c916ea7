import { HandshakeError } from '@handshake/core/errors'
import { z } from 'zod'
import { isCarried } from '../../carry/blocks.ts'
import type { Message, Part } from '../../model/message.ts'
import { head } from '../../model/text.ts'
import { knownSecrets } from '../../redact/known-secrets.ts'
import { redact } from '../../redact/redact.ts'
import { conversationOf } from '../../sessions/lineage.ts'
import { resolveSession } from '../../sessions/resolve.ts'
import { Limit, Offset, SessionName } from '../fields.ts'
import { tool } from '../tool.ts'

const PAGE_LENGTH = 16_000

export const readSession = tool({
  name: 'read_session',
  description: "Page through a session's whole conversation, including turns that a restore left out.",
  input: z.object({
    title: SessionName,
    offset: Offset,
    limit: Limit,
    message: z.number().optional().describe('Start at this message of a search hit.'),
    char: Offset,
  }),
  readOnly: true,
  async run(app, { title, offset = 0, limit = 20, message, char = 0 }, { cwd }) {
    const session = await resolveSession(app, { session: title, cwd })
    const conversation = conversationOf(app.db, session)
    const messages = conversation.messages.filter(({ parts }) => parts.some(isCarried))
    const start = message === undefined ? offset : messages.findIndex(({ id }) => id === message)
    if (start < 0) {
      throw new HandshakeError(
        'NOT_FOUND',
        `Session ${session.id} has no message ${message}.`,
        "Use the hit's own session as title.",
      )
    }

    const known = knownSecrets(conversation)
    const blocks: string[] = []
    let room = PAGE_LENGTH
    let next = { offset: start, char }
    for (const each of messages.slice(start, start + limit)) {
      const rest = redact(plainText(conversation.unabridge(each)), known).value.slice(next.char)
      // Only a message that has a page to itself is split.
      if (rest.length > room && blocks.length > 0) break
      const shown = head(rest, room)
      blocks.push(`[${next.offset}] ${each.role}:\n${shown}`)
      room -= shown.length
      next =
        shown.length < rest.length ? { ...next, char: next.char + shown.length } : { offset: next.offset + 1, char: 0 }
      if (next.char > 0) break
    }

    const total = messages.length
    const more = next.offset < total
    const ending = more
      ? `There is more: call again with offset ${next.offset}${next.char ? ` and char ${next.char}` : ''}.`
      : 'That is the end.'
    return {
      text: [`Session ${session.id}, ${total} messages.`, ...blocks, ending].join('\n\n'),
      data: { sessionId: session.id, total, next: more ? next : null },
      record: true,
    }
  },
})

function plainText({ parts }: Message): string {
  return parts.filter(isCarried).map(partText).join('\n')
}

function partText(part: Part): string {
  if (part.type === 'image') return '[image]'
  if (part.type === 'tool_call') return `${part.name} ${JSON.stringify(part.input)}`
  return part.type === 'tool_result' ? part.output : part.text
}
