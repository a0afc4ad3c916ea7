import { imageDimensionsFromData } from 'image-dimensions'
import type { Image } from '../../model/message.ts'
import { type Provider, providerOf, type TargetModel } from '../../model/target-model.ts'

const MB = 2 ** 20
const MAX_IMAGES = 20
/** Requests are refused from about 20 MB on. */
const MAX_TOTAL_CHARACTERS = 12 * MB
/** One more image than a provider takes beside a large one ends a session for good, so the work to come keeps half. */
const MAX_IMAGES_WITH_LARGE = 10

/** The formats that providers take, by how their base64 starts. A label that disagrees with the bytes is refused. */
const SIGNATURES = { iVBORw0KGg: 'image/png', '/9j/': 'image/jpeg', R0lGOD: 'image/gif', UklGR: 'image/webp' }

interface Rules {
  gif: 'any' | 'still' | 'none'
  /** Of base64. */
  maxCharacters: number
  maxSide?: number
  /** In a request with more than 20 images. */
  maxSideOfMany?: number
}

const ANTHROPIC: Rules = { gif: 'any', maxCharacters: 5 * MB, maxSide: 8000, maxSideOfMany: 2000 }
const RULES: Record<Provider | 'unknown', Rules> = {
  anthropic: ANTHROPIC,
  openai: { gif: 'still', maxCharacters: MAX_TOTAL_CHARACTERS },
  google: { gif: 'none', maxCharacters: 7 * MB },
  unknown: { ...ANTHROPIC, gif: 'none' },
}

export function mediaTypeOf({ data }: Image): string | undefined {
  return Object.entries(SIGNATURES).find(([start]) => data.startsWith(start))?.[1]
}

/** Is asked about each image of a request, newest first, and gives the reason why the model cannot have it, if any. */
export function imageGate(model: TargetModel): (image: Image) => string | undefined {
  const provider = providerOf(model)
  const { gif, maxCharacters, maxSide, maxSideOfMany } = RULES[provider ?? 'unknown']
  const refuses = provider ? 'the provider refuses' : 'some providers refuse'
  let count = 0
  let characters = 0
  let most = MAX_IMAGES

  return (image) => {
    const { data } = image
    const type = mediaTypeOf(image)
    if (model.takesImages === false) return 'only text can be given to this model'
    if (!data) return 'the token budget has no room for it'
    if (!type || (type === 'image/gif' && gif === 'none')) return `${refuses} this format`
    if (data.length > maxCharacters) return `${refuses} an image over ${maxCharacters / MB} MB`
    if (count >= most) return `only the newest ${count} images are carried`
    if (characters + data.length > MAX_TOTAL_CHARACTERS) return 'newer images fill the request'
    if (type === 'image/gif' && gif === 'still' && bytesOf(image).includes('NETSCAPE2.0'))
      return `${refuses} an animated GIF`

    const side = maxSide ? longestSide(image) : 0
    if (maxSide && side > maxSide) return `${refuses} a side over ${maxSide} pixels`
    if (maxSideOfMany && side > maxSideOfMany) {
      if (count >= MAX_IMAGES_WITH_LARGE) return `${refuses} a side over ${maxSideOfMany} pixels among many images`
      most = MAX_IMAGES_WITH_LARGE
    }
    count += 1
    characters += data.length
    return undefined
  }
}

function bytesOf({ data }: Image): Buffer {
  return Buffer.from(data, 'base64')
}

function longestSide(image: Image): number {
  const { width = 0, height = 0 } = imageDimensionsFromData(bytesOf(image)) ?? {}
  return Math.max(width, height)
}
