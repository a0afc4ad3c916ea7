import { type Image, type Message, type Part, type Text, type ToolCall, textOf } from '../../model/message.ts'
import type { TargetModel } from '../../model/target-model.ts'
import { oneLine } from '../../model/text.ts'
import { imageGate, mediaTypeOf } from './images.ts'

const NAME_LENGTH = 120
const QUOTE_LENGTH = 40
const PLACEHOLDER = /^\[Attached file: (.+)\]$/
const NO_CONTENT = 'its content cannot be passed on as text or as an image'

export interface NotCarried {
  kind: 'image' | 'attachment'
  name: string
  reason: string
}

/** Puts a line of text in place of each image and attachment that the model cannot be given, and lists them. */
export function screen(messages: readonly Message[], model: TargetModel): { messages: Message[]; lost: NotCarried[] } {
  const refusals = refusalsOf(messages, model)
  const calls = new Map<string, ToolCall>()
  const lost: NotCarried[] = []

  function line(kind: NotCarried['kind'], name: string, reason: string): Text {
    lost.push({ kind, name, reason })
    return { type: 'text', text: `[${kind} left out: ${name}; ${reason}]` }
  }

  function screenImage(image: Image, origin: () => string): Image | Text {
    const mediaType = mediaTypeOf(image) ?? image.mediaType
    const reason = refusals.get(image)
    return reason ? line('image', oneLine(`${mediaType} ${origin()}`, NAME_LENGTH), reason) : { ...image, mediaType }
  }

  function screenPart(part: Part, message: Message): Part {
    if (part.type === 'tool_call') calls.set(part.id, part)
    if (part.type === 'image') return screenImage(part, () => originInMessage(message))
    if (part.type === 'text' && message.role === 'user') {
      const name = PLACEHOLDER.exec(part.text)?.[1]
      return name ? line('attachment', oneLine(name, NAME_LENGTH), NO_CONTENT) : part
    }
    if (part.type !== 'tool_result') return part
    const name = PLACEHOLDER.exec(part.output)?.[1]
    const output = name ? line('attachment', oneLine(name, NAME_LENGTH), NO_CONTENT).text : part.output
    if (!name && !part.images?.length) return part
    const shown = (part.images ?? []).map((image) => screenImage(image, () => originInCall(calls.get(part.callId))))
    const lines = [output, ...shown.flatMap((each) => (each.type === 'text' ? each.text : []))]
    return { ...part, output: lines.filter(Boolean).join('\n'), images: shown.filter((each) => each.type === 'image') }
  }

  const screened = messages.map((message) => ({
    ...message,
    parts: message.parts.map((part) => screenPart(part, message)),
  }))
  return { messages: screened, lost }
}

function refusalsOf(messages: readonly Message[], model: TargetModel): Map<Image, string | undefined> {
  const gate = imageGate(model)
  const refusals = new Map<Image, string | undefined>()
  for (const { role, parts } of messages.toReversed()) {
    for (const part of parts.toReversed()) {
      if (part.type === 'image') refusals.set(part, role === 'user' ? gate(part) : 'a reply can hold only text')
      if (part.type !== 'tool_result') continue
      for (const image of part.images?.toReversed() ?? [])
        refusals.set(image, part.isError ? "a failed call's result can hold only text" : gate(image))
    }
  }
  return refusals
}

function originInMessage(message: Message): string {
  const words = oneLine(textOf(message), QUOTE_LENGTH)
  return words ? `sent with "${words}"` : 'sent alone'
}

function originInCall(call: ToolCall | undefined): string {
  return `from ${call?.action?.kind === 'read' ? call.action.path : (call?.name ?? 'a tool')}`
}
