import { withPlainLineEnds } from './decode-text.ts'
import { shorten } from './text.ts'

/** How much of its usual room each piece of a document gets, from 1 down. */
export type Scale = number

export function clip(text: string, length: number, scale: Scale): string {
  const room = Math.max(80, Math.floor(length * scale))
  return shorten(text, Math.floor(room * 0.7), Math.floor(room * 0.3))
}

/** Someone's words, set off so that a heading among them cannot pass for one of ours. */
export function blockquote(text: string): string {
  return withPlainLineEnds(text).replace(/^/gm, '> ').replace(/^> $/gm, '>')
}

export function fenced(text: string): string {
  const fence = '`'.repeat(Math.max(3, longestTicks(text) + 1))
  return `${fence}\n${text}\n${fence}`
}

export function code(text: string): string {
  const ticks = '`'.repeat(longestTicks(text) + 1)
  const padding = ticks.length > 1 ? ' ' : ''
  return ticks + padding + text.replace(/[\r\n]+/g, ' ') + padding + ticks
}

function longestTicks(text: string): number {
  return (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 0)
}

/** A list of as many items as the scale leaves room for, and a count of the rest. */
export function bullets(items: readonly string[], count: number, scale: Scale, total = items.length): string {
  const shown = items.slice(0, Math.ceil(count * scale))
  const lines = shown.map((item) => `- ${item.replace(/[\r\n]+/g, ' ')}`)
  return [...lines, ...(total > shown.length ? [`- … and ${total - shown.length} more`] : [])].join('\n')
}

/** The pieces that are present, as paragraphs. */
export function paragraphs(...pieces: (string | null | undefined | false)[]): string {
  return pieces.filter(Boolean).join('\n\n')
}
