import { basename } from 'node:path'
import { z } from 'zod'
import type { Guidance } from '../../../model/guidance.ts'
import { oneLine } from '../../../model/text.ts'
import type { Instructions } from '../agent.ts'
import { Texts } from '../inlined-guidance.ts'
import { optionalText } from '../lenient.ts'

const SKILL_FOLDER = /^Base directory for this skill: (.+)/
/** The user's own words, which their prompt has. */
const ARGUMENTS = /\n+ARGUMENTS: .*$/s
/** Claude Code's notes to itself, such as `AutoMem`. */
const MEMORY = /Mem$/

const Rules = z.object({ path: z.string(), type: optionalText, content: z.string() })

const Attached = z.object({
  attachment: z.discriminatedUnion('type', [
    z.object({ type: z.literal('instructions'), files: z.array(Rules) }),
    z.object({ type: z.literal('nested_memory'), content: Rules }),
    z.object({
      type: z.literal('file'),
      filename: z.string(),
      content: z.object({ file: z.object({ content: z.string() }) }),
    }),
    z.object({ type: z.literal('directory'), path: z.string(), content: z.string() }),
  ]),
})

const Injected = z.object({
  isMeta: z.literal(true),
  sourceToolUseID: optionalText,
  message: z.object({ content: Texts }),
})

export const recorded: Instructions['recorded'] = {
  signs: ['attachment"', 'isMeta"'],
  read(record) {
    const attachment = Attached.safeParse(record).data?.attachment
    switch (attachment?.type) {
      case 'instructions':
        return attachment.files.flatMap(rulesOf)
      case 'nested_memory':
        return rulesOf(attachment.content)
      case 'file':
        return [{ kind: 'file', name: attachment.filename, text: attachment.content.file.content }]
      case 'directory':
        return [{ kind: 'file', name: attachment.path, text: attachment.content }]
      case undefined:
        return skillIn(Injected.safeParse(record).data)
    }
  },
}

function rulesOf({ path, type = '', content }: z.infer<typeof Rules>): Guidance[] {
  return MEMORY.test(type) ? [] : [{ kind: 'instructions', name: path, text: content }]
}

/** A command file's text does not say whose it is. One that the model called goes by its first line. */
function skillIn(injected: z.infer<typeof Injected> | undefined): Guidance[] {
  const text = injected?.message.content.join('\n').replace(ARGUMENTS, '') ?? ''
  const folder = SKILL_FOLDER.exec(text)?.[1]
  if (folder) return [{ kind: 'skill', name: basename(folder), text }]
  if (injected?.sourceToolUseID) return [{ kind: 'skill', name: oneLine(/[^#\s].*/.exec(text)?.[0] ?? '', 60), text }]
  // Markup and brackets are Claude Code's own remarks.
  return /^[^<[]/.test(text) ? [{ kind: 'skill', name: '', text }] : []
}
