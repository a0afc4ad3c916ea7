import type { Message, Part } from '../../model/message.ts'
import type { SavedMessage } from '../../model/session.ts'
import { shorten } from '../../model/text.ts'
import { cutSummary } from '../outline.ts'
import { type Block, isCarried } from './blocks.ts'
import { mapStrings } from './values.ts'

/** Where texts are cut shorter than this, there is no room for images either. */
const IMAGES_FROM = 4000

/** A block as it might be carried. */
export interface Version {
  messages: Message[]
  whole: boolean
}

export function versionOf(messages: readonly SavedMessage[]): Version {
  return {
    messages: messages.map(({ role, parts }) => ({ role, parts: parts.filter(isCarried) })),
    whole: messages.every(({ origin }) => !origin),
  }
}

/** The version that message rows hold, which costs nothing to read. */
export function abridged(block: Block): Version {
  return versionOf(block.messages)
}

/** A version with only the start and the end of each text that is longer than `length`. */
export function cut(version: Version, length: number): Version {
  let { whole } = version

  function cutText(text: string): string {
    return noting(text, shorten(text, Math.floor(length * 0.6), Math.floor(length * 0.4)))
  }

  function noting(text: string, kept: string): string {
    whole &&= kept === text
    return kept
  }

  function cutImage<T extends { data: string }>(image: T): T {
    whole &&= length >= IMAGES_FROM
    return length >= IMAGES_FROM ? image : { ...image, data: '' }
  }

  function cutPart(part: Part): Part {
    if (part.type === 'image') return cutImage(part)
    if (part.type === 'summary') return { ...part, text: noting(part.text, cutSummary(part.text, length)) }
    if (part.type === 'tool_result')
      return { ...part, output: cutText(part.output), images: part.images?.map(cutImage) }
    if (part.type === 'tool_call')
      return { ...part, ...mapStrings({ input: part.input, action: part.action }, cutText) }
    return { ...part, text: cutText(part.text) }
  }

  const messages = version.messages.map(({ role, parts }) => ({ role, parts: parts.map(cutPart) }))
  return { messages, whole }
}
