// What was said, and where to find the rest of it.

import { blockquote, clip, paragraphs, type Scale } from '../../model/markdown.ts'
import { ageOf } from '../../model/note.ts'
import type { Handoff } from '../handoff.ts'
import { cutSummary, withoutNextStep } from '../outline.ts'
import { chooseInstructions, SUMMARY_LENGTH } from '../said.ts'
import { weightOf } from '../wording.ts'
import type { Section } from './section.ts'

/** Whether two quotations are of one prompt, which may have been cut to different lengths. */
function isSame(a: string, b: string | null | undefined): boolean {
  return a === b || (a.length > 500 && !!b?.startsWith(a.slice(0, 300)) && b.endsWith(a.slice(-100)))
}

function isInLatest(text: string, { latest }: Handoff): boolean {
  return !!latest && [latest.request, latest.during, ...latest.asides].some((other) => isSame(text, other))
}

export const goal: Section = {
  heading: 'Original Goal',
  body: (handoff, scale) =>
    handoff.goal && !isInLatest(handoff.goal, handoff)
      ? `The session began with this, and may have moved on:\n\n${blockquote(clip(handoff.goal, 3000, scale))}`
      : '',
}

export const instructions: Section = {
  heading: 'Later Instructions',
  body(handoff, scale) {
    const rest = handoff.instructions.filter((text) => !isInLatest(text, handoff) && !isSame(text, handoff.goal))
    const shown = chooseInstructions(rest, Math.ceil(40 * scale))
    const others = handoff.instructionsLeftOut + rest.length - shown.length
    const each = Math.max(scale * scale, Math.min(scale, 0.25))
    return paragraphs(
      shown.length > 0 && 'Oldest first. The tasks among them may be done, but their rules still hold.',
      ...shown.map((text) => blockquote(clip(text, weightOf(text) === 'paste' ? 400 : 1000, each))),
      others > 0 && `(${others} more are in the session.)`,
    )
  },
}

function summaryOf({ summary, summarySource, summaryAt, summaryAge, summaryOutdated }: Handoff, scale: Scale): string {
  if (!summary) return ''
  const origin = summaryAt ? `written at a checkpoint ${ageOf(Date.parse(summaryAt))}` : "from the agent's compaction"
  const age = summaryOutdated
    ? `. It is older than the latest turns (${summaryAge} newer ${summaryAge === 1 ? 'message' : 'messages'}), so what it calls current or pending may be done`
    : ''
  const text = summaryOutdated && summarySource === 'compaction' ? withoutNextStep(summary) : summary
  return `Summary ${origin}${age}:\n\n${blockquote(cutSummary(text, Math.floor(SUMMARY_LENGTH * scale)))}`
}

export const state: Section = {
  heading: 'Current State & Next Steps',
  body: (handoff, scale) => (handoff.summaryOutdated ? '' : summaryOf(handoff, scale)),
}

export const background: Section = {
  heading: 'Background',
  body: (handoff, scale) => (handoff.summaryOutdated ? summaryOf(handoff, scale) : ''),
}

/** The user's side of the excerpt is among the instructions. */
export const excerpt: Section = {
  heading: 'Earlier Replies',
  body({ excerpt }, scale, above) {
    const replies = new Set(excerpt.flatMap(({ role, text }) => (role === 'assistant' ? text : [])))
    const isAbove = (text: string): boolean => above.includes(text.slice(-40).split('\n').at(-1) ?? '')
    const rest = [...replies].filter((text) => !isAbove(text))
    return paragraphs(...rest.slice(-Math.ceil(rest.length * scale)).map((text) => blockquote(clip(text, 600, scale))))
  },
}

export function lookUp({ sessionId }: Handoff): string {
  return `\`handshake search --session ${sessionId} WORDS\` searches what was said, commands and errors in the whole session, and \`handshake show --redact ${sessionId}\` prints it.`
}

export const resume: Section = {
  heading: 'How to Resume',
  body: (handoff) =>
    `\`handshake restore ${handoff.sessionId} --agent AGENT\` carries the conversation on. ${lookUp(handoff)}`,
}
