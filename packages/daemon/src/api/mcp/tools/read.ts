import { z } from 'zod'
import { Limit, Offset, SessionName } from '../fields.ts'
import { tool } from '../tool.ts'

export const readSession = tool({
  name: 'read_session',
  description: 'Page through a whole session, with turns that a restore left out.',
  input: z.object({
    title: SessionName,
    offset: Offset,
    limit: Limit,
    message: z.number().optional().describe('From a search hit'),
    char: Offset,
  }),
  readOnly: true,
  async run(call, { title, limit = 20, ...place }, { cwd }) {
    const { blocks, ...page } = await call('conversation', { session: title, cwd, limit, ...place })
    const { sessionId, total, next } = page
    const ending = next
      ? `There is more: call again with offset ${next.offset}${next.char ? ` and char ${next.char}` : ''}.`
      : 'That is the end.'
    return {
      text: [`Session ${sessionId}, ${total} messages.`, ...blocks, ending].join('\n\n'),
      data: page,
      record: true,
    }
  },
})
