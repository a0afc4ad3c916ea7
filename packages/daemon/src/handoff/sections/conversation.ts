// What was said, and where to find the rest of it.

import { blockquote, clip, code, paragraphs, type Scale } from '../../model/markdown.ts'
import type { Handoff } from '../handoff.ts'
import { chooseInstructions } from '../said.ts'
import type { Section } from './section.ts'

export const cutOff: Section = {
  heading: 'Cut Off by a Usage Limit',
  body({ cutOff }, scale) {
    if (!cutOff) return ''
    const { agent, request, call } = cutOff
    return paragraphs(
      `A usage limit in ${agent} cut the work off before it was finished.`,
      request && `The request in progress:\n\n${blockquote(clip(request, 2000, scale))}`,
      call
        ? `This call was unfinished, and may or may not have taken effect: ${code(call)}`
        : 'No call was left unfinished.',
    )
  },
}

export const goal: Section = {
  heading: 'Original Goal',
  body: ({ goal }, scale) => (goal ? blockquote(clip(goal, 3000, scale)) : ''),
}

export const instructions: Section = {
  heading: 'Later Instructions',
  body({ instructions, instructionsLeftOut }, scale) {
    const shown = chooseInstructions(instructions, Math.ceil(40 * scale))
    const others = instructionsLeftOut + instructions.length - shown.length
    return paragraphs(
      ...shown.map((text) => blockquote(clip(text, 1000, scale * scale))),
      others > 0 && `(${others} more are in the session.)`,
    )
  },
}

function summaryOf({ summary, summarySource, summaryAge }: Handoff, scale: Scale): string | null {
  const origin = summarySource === 'checkpoint' ? 'written at a checkpoint' : "from the agent's compaction"
  const age =
    summaryAge > 0
      ? `. It is older than the latest turns (${summaryAge} newer ${summaryAge === 1 ? 'message' : 'messages'})`
      : ''
  return summary && `Summary ${origin}${age}:\n\n${blockquote(clip(summary, 5000, scale))}`
}

export const state: Section = {
  heading: 'Current State & Next Steps',
  body: (handoff, scale) =>
    paragraphs(
      summaryOf(handoff, scale),
      handoff.lastReply && `The agent's last words:\n\n${blockquote(clip(handoff.lastReply, 2000, scale))}`,
      handoff.pending[0] && `Next on the to-do list: ${handoff.pending[0]}`,
    ),
}

/** The part of the state that a carried conversation does not hold itself. */
export const writtenSummary: Section = {
  heading: state.heading,
  body: (handoff, scale) => paragraphs(handoff.summarySource === 'checkpoint' && summaryOf(handoff, scale)),
}

export const excerpt: Section = {
  heading: 'Conversation Excerpt',
  body: ({ excerpt }, scale) =>
    paragraphs(
      ...excerpt
        .slice(-Math.ceil(excerpt.length * scale))
        .map(({ role, text }) => blockquote(`**${role}:** ${clip(text, 600, scale)}`)),
    ),
}

export function lookUp({ sessionId }: Handoff): string {
  return `\`handshake search --session ${sessionId} WORDS\` searches what was said, commands and errors in the whole session, and \`handshake show --redact ${sessionId}\` prints it.`
}

export const resume: Section = {
  heading: 'How to Resume',
  body: (handoff) =>
    `\`handshake restore ${handoff.sessionId} --agent AGENT\` carries the conversation on. ${lookUp(handoff)}`,
}
