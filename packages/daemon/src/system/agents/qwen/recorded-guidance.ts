import { z } from 'zod'
import type { Guidance } from '../../../model/guidance.ts'
import type { Instructions } from '../agent.ts'
import { mentionedIn } from '../gemini-parts.ts'
import { Texts } from '../inlined-guidance.ts'
import { SKILL } from './read-parts.ts'

const HEADING = /^\nContent from (.+):\n$/

const Said = z.object({ type: z.literal('user'), message: z.object({ parts: Texts }) })

/** A skill that the model calls is the result of a tool call, and so part of the conversation. */
export const recorded: Instructions['recorded'] = {
  signs: ['Content from ', 'Base directory for this skill'],
  read(record) {
    const texts = Said.safeParse(record).data?.message.parts ?? []
    return [...texts.flatMap(skillIn), ...mentionedIn(texts, HEADING)]
  },
}

/** The command and its arguments follow the skill's own text. */
function skillIn(prompt: string): Guidance[] {
  const [opening, name] = SKILL.exec(prompt) ?? []
  if (!opening || !name) return []
  const end = prompt.lastIndexOf(`\n\n/${name} `)
  return [{ kind: 'skill', name, text: prompt.slice(opening.length, end < 0 ? undefined : end).trim() }]
}
