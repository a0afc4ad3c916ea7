import { code, paragraphs } from '../model/markdown.ts'
import { head } from '../model/text.ts'
import type { Handoff } from './handoff.ts'
import { cutOff, excerpt, goal, instructions, lookUp, resume, state, writtenSummary } from './sections/conversation.ts'
import { context, decisions, journal, todos, topics } from './sections/notes.ts'
import type { Section } from './sections/section.ts'
import { branchWork, failure, files, git, unfinished } from './sections/work.ts'

export const MAX_BRIEF_BYTES = 16_000

const SCALES = [1, 0.8, 0.6, 0.45, 0.3, 0.2, 0.1, 0.05]

const BRIEF = [
  cutOff,
  goal,
  instructions,
  state,
  topics,
  decisions,
  todos,
  context,
  files,
  failure,
  unfinished,
  git,
  branchWork,
  journal,
  excerpt,
  resume,
]

const BY_NEED = [
  cutOff,
  git,
  goal,
  topics,
  todos,
  failure,
  unfinished,
  decisions,
  writtenSummary,
  context,
  state,
  instructions,
  resume,
  files,
  journal,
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

/** What ends a restored session. Where the conversation above it is complete, it does not repeat what that says. */
export function renderNote(handoff: Handoff, { bytes, complete }: { bytes: number; complete: boolean }): string {
  const opening = `This note is from Handshake, not from the user. The conversation above was carried over from ${handoff.agent}${
    complete ? '' : ', with parts left out'
  }. ${lookUp(handoff)}`
  const standing = [topics, decisions, todos, context, failure, unfinished, git, journal]
  const sections = complete ? [writtenSummary, ...standing] : [goal, state, ...standing, files]
  return render(opening, [cutOff, ...sections], handoff, bytes)
}

/** Every section shrinks alike until the whole fits. Under a very small limit, the least needed ones go. */
function render(opening: string, sections: readonly Section[], handoff: Handoff, bytes: number): string {
  const needed = BY_NEED.filter((each) => sections.includes(each))
  const attempts = [
    ...SCALES.map((scale) => ({ scale, kept: needed })),
    ...needed.map((_, index) => ({ scale: Math.min(...SCALES), kept: needed.slice(0, -index - 1) })),
  ]
  for (const { scale, kept } of attempts) {
    const bodies = sections
      .filter((each) => kept.includes(each))
      .map(({ heading, body }) => ({ heading, body: body(handoff, scale) }))
    const text = paragraphs(opening, ...bodies.map(({ heading, body }) => body && `## ${heading}\n\n${body}`))
    // Measured as it is sent, where a control character costs six bytes.
    if (Buffer.byteLength(JSON.stringify(text)) <= bytes) return text
  }
  return head(opening, Math.floor(bytes / 2))
}
