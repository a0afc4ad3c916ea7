import { z } from 'zod'
import type { Instructions } from '../agent.ts'
import { guidanceIn } from '../inlined-guidance.ts'

const SKILL =
  /^\[\w+: The user has invoked the "([^"\n]+)" skill[^\]]*\](.*?)(?:The user has provided the following instruction alongside|$)/gs

const Said = z.object({ row: z.object({ role: z.literal('user'), content: z.string() }) })

export const recorded: Instructions['recorded'] = {
  signs: ['The user has invoked the'],
  read: (record) => guidanceIn(Said.safeParse(record).data?.row.content ?? '', 'skill', SKILL),
}
