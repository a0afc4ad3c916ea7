import { z } from 'zod'
import type { Instructions } from '../agent.ts'
import { guidanceIn, Texts } from '../inlined-guidance.ts'

const SKILL = /^<skill>\s*<name>([^<]+)<\/name>\n(.*)<\/skill>\s*$/gs

const Said = z.object({ payload: z.object({ role: z.literal('user'), content: Texts }) })

/** A mention only puts the file's path into the prompt. */
export const recorded: Instructions['recorded'] = {
  signs: ['<skill>'],
  read: (record) =>
    Said.safeParse(record).data?.payload.content.flatMap((text) => guidanceIn(text, 'skill', SKILL)) ?? [],
}
