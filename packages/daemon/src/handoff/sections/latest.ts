// What to do now: the latest request, and how far it has got.

import { blockquote, clip, code, paragraphs } from '../../model/markdown.ts'
import { oneLine } from '../../model/text.ts'
import type { Handoff, LatestRequest } from '../handoff.ts'
import type { Section } from './section.ts'

const FEW_PROMPTS = 10
const FILES_NAMED = 12

const STATES: Record<LatestRequest['state'], string> = {
  'not started': 'Nothing yet: the agent had not begun.',
  working: 'The agent was still working on it.',
  interrupted: 'The user interrupted the agent before it had finished.',
  'cut off': 'The agent was stopped before it had finished.',
  replied: 'The agent has replied. Its reply says whether anything is left to do.',
}

function requestIn(length: number): Section {
  return {
    heading: 'Latest Request',
    body({ latest, cutOff }, scale) {
      // It shrinks less than the rest, until there is hardly any room.
      const quoted = (text: string): string => blockquote(clip(text, length, scale > 0.1 ? Math.sqrt(scale) : scale))
      return paragraphs(
        cutOff && `A usage limit in ${cutOff.agent} cut the work off before it was finished.`,
        cutOff && latest && 'The request in progress:',
        latest && quoted(latest.request),
        cutOff &&
          (cutOff.call
            ? `This call was unfinished, and may or may not have taken effect: ${code(cutOff.call)}`
            : 'No call was left unfinished.'),
        latest?.during && `It came while the agent was still working on this one:\n\n${quoted(latest.during)}`,
        ...(latest?.asides ?? []).map((text) => `The user then added:\n\n${quoted(text)}`),
      )
    },
  }
}

export const request = requestIn(4000)

/** Where the whole request is just above, enough to tell which it is. */
export const requestRecalled = requestIn(600)

export const requestAbove: Section = { heading: request.heading, body: () => "The user's last message above." }

/** Whether a conversation that is all there is so short and straight that its latest request needs no repeating. */
export function isInPlainSight({ latest, cutOff, summary, instructions }: Handoff): boolean {
  return !!latest?.isLastMessage && !latest.during && !cutOff && !summary && instructions.length < FEW_PROMPTS
}

function tally({ state, calls, files }: LatestRequest, scale: number): string {
  const named = files.slice(0, Math.ceil(FILES_NAMED * scale)).map(code)
  const more = files.length > named.length ? ` and ${files.length - named.length} more` : ''
  const changed = named.length > 0 ? `, and changed ${named.join(', ')}${more}` : ''
  return `${STATES[state]}${calls > 0 ? ` It made ${calls} tool ${calls === 1 ? 'call' : 'calls'}${changed}.` : ''}`
}

function commandsOf({ latest, lastFailure }: Handoff): string {
  const others = latest?.commands.filter(({ command }) => command !== oneLine(lastFailure?.command ?? '', 200)) ?? []
  const list = others.map(({ command, failed }) => `- ${code(command)}${failed ? ' (did not succeed)' : ''}`)
  return list.length > 0 ? `Among its last commands:\n\n${list.join('\n')}` : ''
}

export const done: Section = {
  heading: 'What Has Been Done About It',
  body(handoff, scale) {
    const { latest, lastReply } = handoff
    if (!latest) return ''
    const words = latest.reply ?? lastReply
    const label = latest.reply ? "The agent's last words" : "The agent's last words, from before this request"
    const isQuoted = !latest.reply && latest.request.includes(lastReply?.slice(-40) ?? '')
    return paragraphs(
      tally(latest, scale),
      scale > 0.1 && commandsOf(handoff),
      words && !isQuoted && `${label}:\n\n${blockquote(clip(words, 2000, scale > 0.1 ? Math.sqrt(scale) : scale))}`,
    )
  },
}

/** Where the commands and the reply are just above. */
export const doneRecalled: Section = {
  heading: done.heading,
  body: ({ latest }, scale) => (latest ? tally(latest, scale) : ''),
}
