import { z } from 'zod'
import type { Instructions } from '../agent.ts'
import { guidanceIn, inlinedFiles, Texts } from '../inlined-guidance.ts'

const SKILL = /^<skill name="([^"]+)" location="[^"]+">\n(.*?)\n<\/skill>(?=\n\n|$)/gs

const Said = z.object({ message: z.object({ role: z.literal('user'), content: Texts }) })

export const recorded: Instructions['recorded'] = {
  signs: ['<skill name=', '<file name='],
  read: (record) =>
    Said.safeParse(record).data?.message.content.flatMap((text) => [
      ...guidanceIn(text, 'skill', SKILL),
      ...inlinedFiles(text),
    ]) ?? [],
}
