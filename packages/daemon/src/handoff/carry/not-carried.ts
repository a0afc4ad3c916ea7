import { mentionsAttachment, replaceBareAttachments } from '../../model/attachment.ts'
import { type Image, type Message, type Part, type Text, type ToolCall, textOf } from '../../model/message.ts'
import type { TargetModel } from '../../model/target-model.ts'
import { oneLine } from '../../model/text.ts'
import { imageGate, mediaTypeOf } from './images.ts'

const NAME_LENGTH = 300
const QUOTE_LENGTH = 40

export interface NotCarried {
  kind: 'image' | 'attachment'
  name: string
  reason: string
}

/**
 * Puts a line of text in place of each image and attachment that the model cannot be given, and lists them. `files` are
 * the mentioned files whose text it gets apart from their prompts.
 */
export function screen(
  messages: readonly Message[],
  model: TargetModel,
  files: readonly string[] = [],
): { messages: Message[]; lost: NotCarried[] } {
  if (!messages.some(({ parts }) => parts.some(holdsFile))) return { messages: [...messages], lost: [] }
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

  function screenText(text: string): string {
    return replaceBareAttachments(text, (name, heading) =>
      files.some((path) => `/${path}`.endsWith(`/${name}`) || name.endsWith(`/${path}`))
        ? heading
        : line('attachment', oneLine(name, NAME_LENGTH), 'only its name can be passed on').text,
    )
  }

  function screenPart(part: Part, message: Message): Part {
    if (part.type === 'tool_call') calls.set(part.id, part)
    if (part.type === 'image') return screenImage(part, () => originInMessage(message))
    if (part.type === 'text' && message.role === 'user') return { ...part, text: screenText(part.text) }
    if (part.type !== 'tool_result') return part
    const output = screenText(part.output)
    if (!part.images?.length) return { ...part, output }
    const shown = part.images.map((image) => screenImage(image, () => originInCall(calls.get(part.callId))))
    const lines = [output, ...shown.flatMap((each) => (each.type === 'text' ? each.text : []))]
    return { ...part, output: lines.filter(Boolean).join('\n'), images: shown.filter((each) => each.type === 'image') }
  }

  const screened = messages.map((message) => ({
    ...message,
    parts: message.parts.map((part) => screenPart(part, message)),
  }))
  return { messages: screened, lost }
}

function holdsFile(part: Part): boolean {
  if (part.type === 'tool_result') return Boolean(part.images?.length) || mentionsAttachment(part.output)
  return part.type === 'image' || (part.type === 'text' && mentionsAttachment(part.text))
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
