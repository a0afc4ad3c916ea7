import { paragraphs } from '../../model/markdown.ts'
import { marked } from '../../model/marks.ts'
import type { Message } from '../../model/message.ts'
import type { Handoff } from '../handoff.ts'
import { cutSummary } from '../outline.ts'

const INTRODUCTION = 'Background, not from the user: a summary written at a checkpoint. The work went on after it.'

/** A checkpoint's summary that the work has overtaken. The closing note is no place for it. */
export function backgroundOf({ summary, summarySource, summaryOutdated }: Handoff, length: number): Message[] {
  if (!summary || summarySource !== 'checkpoint' || !summaryOutdated) return []
  return [marked('user', paragraphs(INTRODUCTION, cutSummary(summary, Math.floor(length))))]
}

/** Puts it before the turn in which the work went on. `newer` are the messages since, whether or not they are kept. */
export function withBackground(kept: readonly Message[], background: Message[], newer: readonly Message[]): Message[] {
  if (background.length === 0) return [...kept]
  const isPrompt = ({ role, parts }: Message): boolean =>
    role === 'user' && parts.every(({ type }) => type !== 'tool_result')
  const startsMidTurn = newer[0] && !isPrompt(newer[0])
  const prompts = kept.flatMap((message, index) => (isPrompt(message) ? index : []))
  const place = prompts.at(-newer.filter(isPrompt).length - (startsMidTurn ? 1 : 0))
  // The conversation still opens on the user's own words.
  return kept.toSpliced(Math.max(1, place ?? 1), 0, ...background)
}
