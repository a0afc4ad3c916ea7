import type { Image, Message, Text } from '../../model/message.ts'

/** Beyond 20 images in a request, Anthropic refuses any that is larger than 2,000 pixels. */
const MAX_IMAGES = 20
const MAX_IMAGE_CHARACTERS = 5 * 2 ** 20
/** Requests are refused from about 20 MB on. */
const MAX_TOTAL_CHARACTERS = 12 * 2 ** 20

/** The formats that every provider takes, by how their base64 starts. A label that disagrees with the bytes is refused. */
const SIGNATURES = { iVBORw0KGg: 'image/png', '/9j/': 'image/jpeg', R0lGOD: 'image/gif', UklGR: 'image/webp' }

function mediaTypeOf({ data }: Image): string | undefined {
  return Object.entries(SIGNATURES).find(([start]) => data.startsWith(start))?.[1]
}

function imagesOf({ parts }: Message): Image[] {
  return parts.flatMap((part) =>
    part.type === 'image' ? part : part.type === 'tool_result' ? (part.images ?? []) : [],
  )
}

/** Lets the newest images that providers accept through, and turns each of the others into a line of text. */
export function imageGate(messages: readonly Message[]): (image: Image) => Image | Text {
  const admitted = new Set<Image>()
  let characters = 0
  for (const image of messages.flatMap(imagesOf).reverse()) {
    const { length } = image.data
    const fits =
      admitted.size < MAX_IMAGES && length <= MAX_IMAGE_CHARACTERS && characters + length <= MAX_TOTAL_CHARACTERS
    if (!fits || !mediaTypeOf(image)) continue
    admitted.add(image)
    characters += length
  }
  return (image) =>
    admitted.has(image)
      ? { ...image, mediaType: mediaTypeOf(image) ?? image.mediaType }
      : { type: 'text', text: '[image left out]' }
}
