// The parts of a message in Gemini's API, in which Gemini CLI and its fork Qwen Code both store theirs.
import { z } from 'zod'
import { attached } from '../../model/attachment.ts'
import type { Guidance } from '../../model/guidance.ts'
import type { Image, Text } from '../../model/message.ts'
import { lenient } from './lenient.ts'
import { attachedData } from './parts.ts'

/** Where the files that were mentioned with `@` begin. */
const REFERENCED = /\n?--- Content from referenced files ---/

const InlineData = z.object({ mimeType: z.string(), data: z.string(), displayName: z.string().optional() })

export const ContentPart = z.object({
  text: z.string().optional(),
  thought: z.unknown().optional(),
  inlineData: InlineData.optional(),
  fileData: lenient(z.object({ fileUri: z.string() })),
  functionCall: z.object({ id: z.string().optional(), name: z.string(), args: z.unknown().optional() }).optional(),
  functionResponse: z
    .object({
      id: z.string().optional(),
      name: lenient(z.string()),
      response: z.record(z.string(), z.unknown()).default({}),
      parts: z.array(z.object({ inlineData: InlineData.optional() })).default([]),
    })
    .optional(),
})
export type ContentPart = z.infer<typeof ContentPart>

export function textIn(parts: readonly ContentPart[]): string {
  return parts.flatMap(({ text, thought }) => (thought ? [] : (text ?? []))).join('')
}

export function imagesIn(parts: readonly ContentPart[]): Image[] {
  return parts.flatMap(({ inlineData }): Image | [] =>
    inlineData?.mimeType.startsWith('image/')
      ? { type: 'image', mediaType: inlineData.mimeType, data: inlineData.data }
      : [],
  )
}

export function textsBeforeFiles(parts: readonly ContentPart[]): string[] {
  const end = parts.findIndex(({ text = '' }) => REFERENCED.test(text))
  return parts.slice(0, end < 0 ? undefined : end + 1).map(({ text = '' }) => text.split(REFERENCED, 1)[0] ?? '')
}

export function attachmentsIn(parts: readonly ContentPart[]): (Image | Text)[] {
  return parts.flatMap(({ inlineData: file, fileData }) => {
    if (fileData) return attached(fileData.fileUri)
    return file ? attachedData(file.displayName ?? file.mimeType, file.mimeType, file.data) : []
  })
}

/** The mentioned files among a prompt's texts. Each follows a heading, whose first group is its name. */
export function mentionedIn(texts: readonly string[], heading: RegExp): Guidance[] {
  return texts.flatMap((part, index): Guidance | [] => {
    const name = heading.exec(part)?.[1]
    const text = texts[index + 1] ?? ''
    // An image has no text, so what follows its heading is another heading or the end.
    return name && !heading.test(text) && !text.startsWith('\n--- End of content') ? { kind: 'file', name, text } : []
  })
}

export function outputOf({ response }: NonNullable<ContentPart['functionResponse']>): string {
  const said = response.error ?? response.output ?? response
  return typeof said === 'string' ? said : JSON.stringify(said)
}

export function toContentPart(part: Text | Image): ContentPart {
  return part.type === 'text' ? { text: part.text } : { inlineData: { mimeType: part.mediaType, data: part.data } }
}
