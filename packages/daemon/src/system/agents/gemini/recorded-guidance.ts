import { z } from 'zod'
import type { Instructions } from '../agent.ts'
import { mentionedIn } from '../gemini-parts.ts'
import { Texts } from '../inlined-guidance.ts'

const HEADING = /^\nContent from @(.+):\n$/

const Said = z.object({ type: z.literal('user'), content: Texts })

/** A skill's text is the result of a tool call, and so part of the conversation. */
export const recorded: Instructions['recorded'] = {
  signs: ['Content from @'],
  read: (record) => mentionedIn(Said.safeParse(record).data?.content ?? [], HEADING),
}
