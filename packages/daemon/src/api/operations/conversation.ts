import { HandshakeError } from '@handshake/core/errors'
import { z } from 'zod'
import { isCarried } from '../../handoff/carry/blocks.ts'
import { conversationOf } from '../../history/sessions/lineage.ts'
import { type LookupNeeds, resolveSession } from '../../history/sessions/resolve.ts'
import type { Message, Part } from '../../model/message.ts'
import { head } from '../../model/text.ts'
import { knownSecrets } from '../../system/redact/known-secrets.ts'
import { redact } from '../../system/redact/redact.ts'
import { Count, operation, Reference } from './operation.ts'

const PAGE_LENGTH = 16_000

export const conversation = operation({
  method: 'GET',
  summary: 'Read a page of a conversation as redacted text, with the turns of the sessions that it was restored from',
  input: Reference.extend({
    offset: Count.default(0).describe('Messages to skip.'),
    char: Count.default(0).describe('Characters of the first message to skip.'),
    message: z.coerce.number<number>().optional().describe('Start at the message with this id.'),
    limit: Count.min(1).default(20),
  }),
  async run(needs: LookupNeeds, { offset, char, message, limit, ...reference }) {
    const session = await resolveSession(needs, reference)
    const conversation = conversationOf(needs.db, session)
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

    return { sessionId: session.id, total: messages.length, blocks, next: next.offset < messages.length ? next : null }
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
