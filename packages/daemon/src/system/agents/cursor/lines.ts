// A transcript's lines, which have no ids.
import { z } from 'zod'
import { digestOf } from '../../../model/hash.ts'
import { optionalText } from '../lenient.ts'

const Block = z.looseObject({ type: z.string(), text: optionalText, thinking: optionalText, name: optionalText })
export type Block = z.infer<typeof Block>

export const Content = z.union([z.string().transform((text): Block[] => [{ type: 'text', text }]), z.array(Block)])

export const Line = z.object({ role: z.enum(['user', 'assistant']), message: z.object({ content: Content }) })
export type Line = z.infer<typeof Line>

export const TurnEnd = z.object({ type: z.literal('turn_ended'), status: optionalText, error: optionalText })
export type TurnEnd = z.infer<typeof TurnEnd>

const QUERY = /(?:^|>)\s*<user_query>(.*)<\/user_query>/s
const TIMESTAMP = /^\s*<timestamp>([^<]*)<\/timestamp>/
const TIME = /(\w+ \d+, \d{4}), (\d+:\d+\s[AP]M) \(UTC(?:([+-])(\d+)(?::(\d+))?)?\)/
const INJECTED = /^\s*<(?:user_info|system_reminder|system_notification|rules|attached_files)>/

/** A line's key covers all that came before it, so a rewritten transcript parts from the saved one where it differs. */
export function keyOf(line: Line, before: string): string {
  return digestOf([before, line])
}

export function callsIn({ role, message }: Line, key: string): { id: string; name: string; input: unknown }[] {
  const blocks = role === 'assistant' ? message.content.filter(({ type }) => type === 'tool_use') : []
  return blocks.map(({ name = 'tool', input = {} }, index) => ({ id: `${key}/${index}`, name, input }))
}

export function textIn(blocks: readonly Block[]): string {
  return blocks.flatMap(({ type, text }) => (type === 'text' && text ? text : [])).join('\n\n')
}

/** What the user typed, without what Cursor put around it. Nothing where all of it is Cursor's. */
export function typedIn(blocks: readonly Block[]): string {
  const text = textIn(blocks).replace(TIMESTAMP, '')
  return (QUERY.exec(text)?.[1] ?? (INJECTED.test(text) ? '' : text)).trim()
}

/** To the minute, from a tag like "Monday, Aug 24, 2026, 3:01 PM (UTC-5)". */
export function timeIn(blocks: readonly Block[]): number | undefined {
  const [, day, clock, sign = '+', hours = '', minutes = '00'] =
    TIME.exec(TIMESTAMP.exec(textIn(blocks))?.[1] ?? '') ?? []
  return (day && Date.parse(`${day} ${clock} GMT${sign}${hours.padStart(2, '0')}${minutes}`)) || undefined
}
