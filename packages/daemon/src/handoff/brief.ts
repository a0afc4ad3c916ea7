import { code, paragraphs } from '../model/markdown.ts'
import { head } from '../model/text.ts'
import type { Handoff } from './handoff.ts'
import { background, excerpt, goal, instructions, lookUp, resume, state } from './sections/conversation.ts'
import { done, doneRecalled, isInPlainSight, request, requestAbove, requestRecalled } from './sections/latest.ts'
import { context, newerNotes, olderNotes, todos } from './sections/notes.ts'
import type { Section } from './sections/section.ts'
import { branchWork, failure, files, git, unfinished } from './sections/work.ts'

export const MAX_BRIEF_BYTES = 16_000

const SCALES = [1, 0.85, 0.7, 0.6, 0.5, 0.42, 0.35, 0.28, 0.2, 0.1, 0.05]

const BRIEF = [
  request,
  done,
  newerNotes,
  state,
  failure,
  unfinished,
  todos,
  goal,
  instructions,
  background,
  olderNotes,
  context,
  files,
  git,
  branchWork,
  excerpt,
  resume,
]

const BY_NEED = [
  request,
  requestRecalled,
  requestAbove,
  git,
  done,
  doneRecalled,
  goal,
  newerNotes,
  todos,
  failure,
  unfinished,
  olderNotes,
  state,
  context,
  background,
  instructions,
  resume,
  files,
  branchWork,
  excerpt,
]

/** The handoff as Markdown, for a person or an agent that has nothing else. */
export function renderBrief(handoff: Handoff, bytes = MAX_BRIEF_BYTES): string {
  const { sessionId, title, agent, model, cwd, startedAt, updatedAt } = handoff
  const { lane, tool, tags, label, statusReason, transitions, nextAction } = handoff
  const header = [
    `# Handoff: ${title ?? sessionId}\n`,
    `- Agent: ${agent}${model ? ` (${model})` : ''}, session ${sessionId}`,
    ...(cwd ? [`- Directory: ${code(cwd)}`] : []),
    `- Started ${startedAt}, last active ${updatedAt}`,
    ...(lane ? [`- Lane: ${code(lane)}, running ${code(tool)}`] : []),
    `- Status: ${label}${statusReason ? ` (${statusReason})` : ''}${tags.length > 0 ? `, tagged ${code(tags.join(', '))}` : ''}`,
    ...(transitions.length > 1
      ? [`- Transitions: ${transitions.map(({ status, time }) => `${status} ${time.slice(11, 19)}`).join(' → ')}`]
      : []),
    `- Suggested next action: ${nextAction}`,
  ]
  return `${render(header.join('\n'), BRIEF, handoff, bytes - 1)}\n`
}

interface NoteOptions {
  bytes: number
  /** No message is left out of the conversation above it. */
  complete: boolean
  /** Nor is any shortened. */
  whole?: boolean
}

/** What ends a restored session. The goal, a compaction's summary and any older summary are in their places above it, and stay there. */
export function renderNote(handoff: Handoff, { bytes, complete, whole }: NoteOptions): string {
  const opening = `This note is from Handshake, not from the user. The conversation above was carried over from ${handoff.agent}${
    complete ? '' : ', with parts left out'
  }. ${lookUp(handoff)}`
  const standing = [newerNotes, state, failure, unfinished, todos, olderNotes, context]
  const latest = complete && isInPlainSight(handoff) ? requestAbove : requestRecalled
  const sections = [latest, doneRecalled, ...standing, ...(complete ? [] : [files]), git]
  const summary = handoff.summarySource === 'checkpoint' ? handoff.summary : null
  return render(opening, sections, { ...handoff, summary, plan: whole ? null : handoff.plan }, bytes)
}

/** Every section shrinks alike until the whole fits. Under a very small limit, the least needed ones go. */
function render(opening: string, sections: readonly Section[], handoff: Handoff, bytes: number): string {
  const shown = { ...handoff, unfinished: handoff.unfinished.filter(({ text }) => text !== handoff.cutOff?.call) }
  const needed = BY_NEED.filter((each) => sections.includes(each))
  const attempts = [
    ...SCALES.map((scale) => ({ scale, kept: needed })),
    ...needed.map((_, index) => ({ scale: Math.min(...SCALES), kept: needed.slice(0, -index - 1) })),
  ]
  for (const { scale, kept } of attempts) {
    let text = opening
    for (const section of sections.filter((each) => kept.includes(each))) {
      const body = section.body(shown, scale, text)
      const heading = typeof section.heading === 'string' ? section.heading : section.heading(body)
      text = paragraphs(text, body && `## ${heading}\n\n${body}`)
    }
    // Measured as it is sent, where a control character costs six bytes.
    if (Buffer.byteLength(JSON.stringify(text)) <= bytes) return text
  }
  return head(opening, Math.floor(bytes / 2))
}
