import { z } from 'zod'
import type { Guidance } from '../../../model/guidance.ts'
import type { Instructions } from '../agent.ts'
import { guidanceIn, inlinedFiles } from '../inlined-guidance.ts'
import { optionalFlag, optionalText } from '../lenient.ts'

const READ_FILE = /^<path>([^\n]+)<\/path>\n<type>\w+<\/type>\n<\w+>\n(.*)\n<\/\w+>/gs

const V1 = z.object({
  info: z.object({ role: z.literal('user') }),
  parts: z.array(z.object({ synthetic: optionalFlag, text: optionalText })),
})

const V2 = z.object({
  message: z.object({
    type: z.literal('user'),
    text: z.string(),
    files: z.array(z.object({ name: optionalText, mime: z.string(), data: optionalText })).catch([]),
    skills: z.array(z.object({ name: z.string(), text: z.string() })).catch([]),
  }),
})

export const recorded: Instructions['recorded'] = {
  signs: ['"synthetic":true', '<file name=', '"files":[{', '"skills":[{'],
  read(record) {
    const prompt = V2.safeParse(record).data?.message
    if (prompt) return attachedTo(prompt)
    const parts = V1.safeParse(record).data?.parts ?? []
    return parts.flatMap(({ synthetic, text = '' }) => (synthetic ? guidanceIn(text, 'file', READ_FILE) : []))
  },
}

function attachedTo({ text, files, skills }: z.infer<typeof V2>['message']): Guidance[] {
  return [
    ...inlinedFiles(text),
    ...files.flatMap(({ name, mime, data }): Guidance | [] =>
      name && data && mime.startsWith('text/')
        ? { kind: 'file', name, text: Buffer.from(data, 'base64').toString() }
        : [],
    ),
    ...skills.map((skill): Guidance => ({ kind: 'skill', ...skill })),
  ]
}
