import { z } from 'zod'
import type { Guidance } from '../../../model/guidance.ts'
import type { Instructions } from '../agent.ts'
import { Texts } from '../inlined-guidance.ts'

const HEADING = /^\nContent from @(.+):\n$/

const Said = z.object({ type: z.literal('user'), content: Texts })

/** A skill's text is the result of a tool call, and so part of the conversation. */
export const recorded: Instructions['recorded'] = {
  signs: ['Content from @'],
  read: (record) =>
    Said.safeParse(record).data?.content.flatMap((part, index, parts): Guidance | [] => {
      const name = HEADING.exec(part)?.[1]
      const text = parts[index + 1] ?? ''
      // An image has no text, so what follows its heading is another heading or the end.
      return name && !HEADING.test(text) && !text.startsWith('\n--- End of content') ? { kind: 'file', name, text } : []
    }) ?? [],
}
