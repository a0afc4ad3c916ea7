// What was written down for whoever comes next.
import { blockquote, bullets, clip, code, paragraphs } from '../../model/markdown.ts'
import { isOpen } from '../../model/message.ts'
import { cutPlan } from '../outline.ts'
import { PLAN_LENGTH } from '../progress.ts'
import type { Section } from './section.ts'

export const decisions: Section = {
  heading: 'Settled Decisions',
  body: ({ decisions }, scale, above) =>
    bullets(
      decisions.filter((text) => text.length < 20 || !above.includes(text)).map((text) => clip(text, 600, scale)),
      50,
      scale,
    ),
}

export const todos: Section = {
  heading: 'Plan & Pending To-dos',
  body({ plan, planAge, todos }, scale) {
    const open = todos.filter(isOpen)
    const lines = [
      ...open.map(({ text, status }) => `[ ] ${text}${status === 'in_progress' ? ' (in progress)' : ''}`),
      ...todos.filter(({ status }) => status === 'completed').map(({ text }) => `[x] ${text}`),
    ]
    const age =
      plan && planAge > 1 && `The user has made ${planAge} requests since this plan, so it may be done or dropped:`
    return paragraphs(
      age,
      plan && blockquote(cutPlan(plan, Math.floor(PLAN_LENGTH * scale))),
      bullets(lines, 40, scale),
    )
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

export const journal: Section = {
  heading: 'Journal',
  body: ({ journal }, scale) =>
    bullets(
      journal.map(({ time, source, text }) => `${time} ${source}: ${clip(text, 600, scale)}`),
      journal.length,
      1,
    ),
}
