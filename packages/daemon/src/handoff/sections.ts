import { ending } from '../model/text.ts'
import type { Handoff, Unfinished } from './handoff.ts'
import { blockquote, bullets, clip, code, fenced, paragraphs, type Scale } from './markdown.ts'
import { chooseInstructions } from './said.ts'

export interface Section {
  heading: string
  /** Empty when there is nothing to say. */
  body(handoff: Handoff, scale: Scale): string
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

export const decisions: Section = {
  heading: 'Settled Decisions',
  body: ({ decisions }, scale) =>
    bullets(
      decisions.map((text) => clip(text, 600, scale)),
      50,
      scale,
    ),
}

export const todos: Section = {
  heading: 'Plan & Pending To-dos',
  body({ plan, todos }, scale) {
    const open = todos.filter(({ status }) => status === 'in_progress' || status === 'pending')
    const lines = [
      ...open.map(({ text, status }) => `[ ] ${text}${status === 'in_progress' ? ' (in progress)' : ''}`),
      ...todos.filter(({ status }) => status === 'completed').map(({ text }) => `[x] ${text}`),
    ]
    return paragraphs(plan && blockquote(clip(plan, 3000, scale)), bullets(lines, 40, scale))
  },
}

export const context: Section = {
  heading: 'Project Context',
  body({ context }, scale) {
    if (!context) return ''
    const { role, version, saved_at, active_branch, last_summary, key_context, open_todos } = context
    const todos = open_todos.map((text) => `[ ] ${clip(text, 600, scale)}`)
    return paragraphs(
      `Notes that the project's agents share (role ${code(role)}, version ${version}, saved ${saved_at}). Load them whole with \`session_load_context\` before saving over them.`,
      active_branch && `Active branch: ${code(clip(active_branch, 200, scale))}`,
      last_summary && `Last summary:\n\n${blockquote(clip(last_summary, 2000, scale))}`,
      key_context && `Key context:\n\n${blockquote(clip(key_context, 3000, scale))}`,
      bullets(todos, 40, scale),
    )
  },
}

export const topics: Section = {
  heading: 'Topic Handoffs',
  body({ topics }, scale) {
    const quoted = (label: string, text: string): string => text && `${label}:\n${blockquote(clip(text, 1500, scale))}`
    const listed = (label: string, items: string[]): string | false =>
      items.length > 0 &&
      `${label}:\n${bullets(
        items.map((text) => clip(text, 400, scale)),
        30,
        scale,
      )}`
    return paragraphs(
      ...topics
        .slice(0, Math.ceil(5 * scale))
        .flatMap((each) => [
          `### ${each.topic} (as of ${each.savedAt})`,
          quoted('Objective', each.objective),
          quoted('State', each.state),
          listed('Pending', each.pending),
          listed('Blockers', each.blockers),
          listed('Running in the background', each.background),
          quoted('How to resume', each.howToResume),
        ]),
    )
  },
}

export const files: Section = {
  heading: 'Files Changed',
  body: ({ files }, scale) => bullets(files.map(code), 40, scale),
}

export const failure: Section = {
  heading: 'Last Failing Command',
  body: ({ lastFailure }, scale) =>
    lastFailure
      ? fenced(
          `$ ${clip(lastFailure.command, 600, scale)}\n${ending(lastFailure.output, Math.max(200, Math.floor(1300 * scale)))}`,
        )
      : '',
}

const UNFINISHED: Record<Unfinished['kind'], string> = {
  call: 'Call that gave no result, and may or may not have taken effect',
  background: 'Background command that has not reported back',
  subagent: 'Subagent that was still running',
}

export const unfinished: Section = {
  heading: 'Unfinished Work',
  body: ({ unfinished }, scale) =>
    bullets(unfinished.map(({ kind, text }) => `${UNFINISHED[kind]}: ${code(text)}`).reverse(), 20, scale),
}

export const git: Section = {
  heading: 'Git State',
  body({ git }, scale) {
    if (!git) return ''
    const place = `${git.branch ? `Branch ${code(git.branch)}` : 'Detached HEAD'} ${git.head ? `at ${git.head.slice(0, 10)}` : 'with no commits'}`
    const tree = git.changeCount === 0 ? 'The working tree is clean.' : 'Uncommitted:'
    return paragraphs(
      `${place}, as of ${git.at}.${git.operation ? ` A ${git.operation} is in progress.` : ''} ${tree}`,
      bullets(
        git.changes.map(({ path, state }) => `${code(path)} (${state})`),
        40,
        scale,
        git.changeCount,
      ),
      git.drift?.[0] &&
        `The tree has changed since the conversation last saw it, so read files again:\n\n${bullets(git.drift, 30, scale)}`,
    )
  },
}

export const branchWork: Section = {
  heading: 'Work on the Branch',
  body: ({ diffStat, defaultBranch, commits, commitCount }, scale) =>
    paragraphs(
      commitCount > 0 && `Commits since ${code(defaultBranch ?? '')}:`,
      bullets(
        commits.map(({ id, subject }) => `${id.slice(0, 7)} ${subject}`),
        20,
        scale,
        commitCount,
      ),
      diffStat && fenced(`$ git diff --stat HEAD\n${clip(diffStat, 3000, scale)}`),
    ),
}

export const journal: Section = {
  heading: 'Journal',
  body: ({ journal }, scale) =>
    bullets(
      journal.map(({ time, source, text }) => `${time} ${source}: ${clip(text, 600, scale)}`),
      journal.length,
      1,
    ),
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
