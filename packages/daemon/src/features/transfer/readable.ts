import { clean, safeJson } from '@handshake/core/printable'
import { renderBrief } from '../../handoff/brief.ts'
import type { Handoff } from '../../handoff/handoff.ts'
import type { MessageView, SessionView } from '../../history/sessions/view.ts'
import { withPlainLineEnds } from '../../model/decode-text.ts'
import { mapKeysAndStrings } from '../../model/map-strings.ts'
import { blockquote, code, fenced } from '../../model/markdown.ts'
import type { Part } from '../../model/message.ts'
import { inertMarkdown } from './inert-markdown.ts'

export const readableFormats = ['md', 'html', 'json'] as const

export interface Readable {
  session: SessionView
  handoff: Handoff
  messages: Iterable<MessageView>
}

const RASTER = /^image\/(png|jpeg|gif|webp)$/

/** A copy for people, a piece at a time. It cannot be imported. */
export const render = { md, html, json } satisfies Record<(typeof readableFormats)[number], unknown>

function* json({ session, handoff, messages }: Readable): Generator<string> {
  yield `{\n"session": ${safeJson(session)},\n"handoff": ${safeJson(handoff)},\n"messages": [`
  let separator = '\n'
  for (const message of messages) {
    yield separator + safeJson(message)
    separator = ',\n'
  }
  yield '\n]\n}\n'
}

function* md({ session, handoff, messages }: Readable): Generator<string> {
  yield `${inertMarkdown(renderBrief(printable(handoff)))}\n# Conversation\n`
  for (const { speaker, parts } of bySpeaker(session, messages)) {
    yield `${speaker ? `\n## ${inertMarkdown(speaker)}\n` : ''}${parts.map((part) => `\n${markdownOf(part)}\n`).join('')}`
  }
}

function markdownOf(part: Part): string {
  switch (part.type) {
    case 'text':
      return inertMarkdown(blockquote(part.text))
    case 'image':
      return '*(image)*'
    case 'tool_call':
      return `${code(part.name)}\n\n${fenced(inputOf(part))}`
    default:
      return `*${captionOf(part)}*\n\n${fenced(part.type === 'tool_result' ? part.output : part.text)}`
  }
}

const STYLE = `:root{color-scheme:light dark}body{font:15px/1.55 system-ui;max-width:52rem;margin:2rem auto;padding:0 1rem}
p,pre{white-space:pre-wrap;overflow-wrap:anywhere}pre{font-size:13px;background:#8881;padding:.75rem;border-radius:6px}
h2{font-size:1rem;margin-top:2rem}summary{cursor:pointer;opacity:.7}img{max-width:100%}`

function* html({ session, handoff, messages }: Readable): Generator<string> {
  const title = escaped(printable(session.title ?? session.id))
  yield `<!doctype html>\n<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<meta http-equiv="content-security-policy" content="default-src 'none'; style-src 'unsafe-inline'; img-src data:">
<title>${title}</title><style>${STYLE}</style>\n<h1>${title}</h1>\n${folded('Brief', renderBrief(printable(handoff)))}\n`
  for (const { speaker, parts } of bySpeaker(session, messages)) {
    yield `${speaker ? `<h2>${escaped(speaker)}</h2>` : ''}${parts.map(htmlOf).join('')}\n`
  }
  yield '</html>\n'
}

function htmlOf(part: Part): string {
  switch (part.type) {
    case 'text':
      return `<p>${escaped(part.text)}</p>`
    case 'image':
      return RASTER.test(part.mediaType)
        ? `<img alt="" src="data:${part.mediaType};base64,${escaped(part.data)}">`
        : '<p>(image)</p>'
    case 'tool_call':
      return folded(part.name, inputOf(part))
    case 'tool_result':
      return folded(captionOf(part), part.output) + (part.images ?? []).map(htmlOf).join('')
    default:
      return folded(captionOf(part), part.text)
  }
}

function folded(caption: string, text: string): string {
  return `<details><summary>${escaped(caption)}</summary><pre>${escaped(text)}</pre></details>`
}

function escaped(text: string): string {
  return text.replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`)
}

function inputOf({ action, input }: Extract<Part, { type: 'tool_call' }>): string {
  if (action?.kind === 'shell') return action.command
  return typeof input === 'string' ? input : (JSON.stringify(input, null, 2) ?? '')
}

function captionOf(part: Exclude<Part, { type: 'text' | 'image' | 'tool_call' }>): string {
  if (part.type === 'tool_result') return part.isError ? 'Failed' : 'Result'
  return { reasoning: 'Reasoning', summary: 'Compacted', notice: 'Notice' }[part.type]
}

/** Names the speaker of each message, where that changes. */
function* bySpeaker(
  { agent }: SessionView,
  messages: Iterable<MessageView>,
): Generator<{ speaker?: string; parts: Part[] }> {
  let last = ''
  for (const { role, parts } of messages) {
    const speaker = role === 'user' ? 'User' : agent
    yield printable({ speaker: speaker === last ? undefined : speaker, parts })
    last = speaker
  }
}

/** Before any fence is measured, since a control character may stand between backticks. */
function printable<T>(value: T): T {
  return mapKeysAndStrings(value, (text) => clean(withPlainLineEnds(text)).replace(/[\u2028\u2029]/g, '\n'))
}
