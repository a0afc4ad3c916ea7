import { z } from 'zod'
import { jsonIn } from '../../../model/json.ts'
import { MARK } from '../../../model/marks.ts'
import type { Image, Message, Part, Text, ToolCall, ToolResult } from '../../../model/message.ts'
import { lenient } from '../lenient.ts'
import { summaryOf, toolResult } from '../parts.ts'
import { actionOf } from './actions.ts'
import { callsOf, type MessageRow } from './schema.ts'
import { reportIn, splitSteering, typedIn } from './words.ts'

const MULTIMODAL = '\0json:'
/** A summary may share its row with a message, which is then before or after it. */
const SUMMARY =
  /^(?:\[PRIOR CONTEXT[^\]]*\](.*?)\[END OF PRIOR CONTEXT[^\]]*\]\s*)?(\[CONTEXT (?:COMPACTION|SUMMARY).*?)(?:--- END OF CONTEXT SUMMARY[^\n]*(.*))?$/s
const INJECTED = /^\[(Your active task list was preserved|Planning state preserved)/

const Blocks = z.array(
  z.object({ text: z.string().optional(), image_url: lenient(z.object({ url: z.string() })) }).catch({}),
)
const ReplyItems = z.array(z.object({ content: Blocks.catch([]) }))
const Outcome = z.object({
  exit_code: z.number().nullish(),
  success: z.boolean().optional(),
  error: z.unknown().optional(),
})

export function toMessages(row: MessageRow): { summary?: Message; message?: Message; steering?: Message } {
  const { text, images } = contentOf(row)
  if (row.role === 'tool') {
    const { output, steering } = splitSteering(text)
    return { message: { role: 'tool', parts: [resultOf(row, output, images)] }, steering }
  }
  if (row.role !== 'user' && row.role !== 'assistant') return {}

  const [, before = '', summary, after = ''] = SUMMARY.exec(text) ?? []
  const said = summary ? `${before}${after}`.trim() : text
  const isScaffolding = row.display_kind === 'hidden' || INJECTED.test(said)
  const words = isScaffolding ? [] : [...textsOf(row.role === 'user' ? typedIn(said, row) : said), ...images]
  const reasoning = row.reasoning || row.reasoning_content
  const parts: Part[] = [
    ...(reasoning ? [{ type: 'reasoning', text: reasoning } as const] : []),
    ...words,
    ...toolCalls(row),
  ]
  return {
    summary: summary ? { role: 'system', parts: [summaryOf(summary)] } : undefined,
    message: parts.length > 0 ? { role: row.role, parts } : reportIn(said),
  }
}

/** An import joins a prompt's parts, and Handshake's note is only recognised as a part of its own. */
function textsOf(said: string): Text[] {
  const note = said.indexOf(`\n\n${MARK} `)
  const texts = note < 0 || said.startsWith(MARK) ? [said] : [said.slice(0, note), said.slice(note + 2)]
  return texts.filter((text) => text.trim()).map((text) => ({ type: 'text', text }))
}

function contentOf({ content = '', codex_message_items }: MessageRow): { text: string; images: Image[] } {
  const blocks = content.startsWith(MULTIMODAL)
    ? (Blocks.safeParse(jsonIn(content.slice(MULTIMODAL.length))).data ?? [{ text: content.slice(MULTIMODAL.length) }])
    : content
      ? [{ text: content }]
      : (ReplyItems.safeParse(jsonIn(codex_message_items)).data ?? []).flatMap((item) => item.content)
  const texts: string[] = []
  const images: Image[] = []
  for (const { text, image_url } of blocks) {
    const [, mediaType, data] = /^data:(image\/[\w.+-]+);base64,(.+)$/s.exec(image_url?.url ?? '') ?? []
    if (mediaType && data) images.push({ type: 'image', mediaType, data })
    else if (image_url) texts.push(`[image: ${image_url.url}]`)
    else if (text) texts.push(text)
  }
  return { text: texts.join('\n\n'), images }
}

function toolCalls(row: MessageRow): ToolCall[] {
  return callsOf(row).map(({ id, function: { name, arguments: given } }) => {
    const input = typeof given === 'string' ? (jsonIn(given) ?? given) : given
    return { type: 'tool_call', id, name, input, action: actionOf(name, input) }
  })
}

function resultOf(row: MessageRow, output: string, images: Image[]): ToolResult {
  const outcome = Outcome.safeParse(jsonIn(output)).data
  const isError = Boolean(outcome?.exit_code || outcome?.error || outcome?.success === false)
  return toolResult(row.tool_call_id ?? '', output, { isError, images })
}
