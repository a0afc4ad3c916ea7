import { z } from 'zod'
import { jsonIn } from '../../../model/json.ts'
import type { Image, Text } from '../../../model/message.ts'

/** Blocks of a message, of a tool's output, or of an MCP result. */
export const Blocks = z.array(
  z.object({
    text: z.string().optional(),
    image_url: z.string().optional(),
    data: z.string().optional(),
    mimeType: z.string().optional(),
  }),
)
export type Blocks = z.infer<typeof Blocks>

export function partsOfBlocks(blocks: Blocks): (Text | Image)[] {
  return blocks.flatMap<Text | Image>(({ text, image_url: url, data, mimeType }) => {
    if (text) return { type: 'text', text }
    if (data && mimeType?.startsWith('image/')) return { type: 'image', mediaType: mimeType, data }
    if (!url) return []
    const [prefix, mediaType] = /^data:([^;,]+);base64,/.exec(url) ?? []
    return prefix && mediaType
      ? { type: 'image', mediaType, data: url.slice(prefix.length) }
      : { type: 'text', text: `[Image: ${url}]` }
  })
}

export function blockOf(part: Text | Image): object {
  return part.type === 'text'
    ? { type: 'input_text', text: part.text }
    : { type: 'input_image', image_url: dataUrl(part) }
}

export function dataUrl({ mediaType, data }: Image): string {
  return `data:${mediaType};base64,${data}`
}

/** A string that should hold JSON, as the model's arguments should. When it does not, the string itself. */
export function jsonOrText(text: string): unknown {
  const value = jsonIn(text)
  return value === undefined ? text : value
}
