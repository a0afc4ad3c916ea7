// What was written down for whoever comes next.

import { wordingOf } from '../../history/notes/read.ts'
import { blockquote, bullets, clip, code, paragraphs, type Scale } from '../../model/markdown.ts'
import { isOpen } from '../../model/message.ts'
import type { Handoff } from '../handoff.ts'
import { CONVERSATION } from '../notes/quoted.ts'
import { fitNotes, leftOutLine, NEWEST_FIRST, renderNoteItem } from '../notes/render.ts'
import type { NoteView } from '../notes/select.ts'
import { cutPlan } from '../outline.ts'
import { PLAN_LENGTH } from '../progress.ts'
import type { Section } from './section.ts'

/** Those that are newer than the summary, which stands between the two sections, or all where there is none. */
export const newerNotes: Section = {
  heading: (body) => headingOf(body, 'Latest Notes'),
  body: (handoff, scale, above) => notesPart(handoff, scale, above, true),
}

export const olderNotes: Section = {
  heading: (body) => headingOf(body, 'Earlier Notes'),
  body: (handoff, scale, above) => notesPart(handoff, scale, above, false),
}

function headingOf(body: string, notes: string): string {
  if (!/^- Decision /m.test(body)) return notes
  return /^- (?!Decision )/m.test(body) ? `Settled Decisions & ${notes}` : 'Settled Decisions'
}

function notesPart(handoff: Handoff, scale: Scale, above: string, newer: boolean): string {
  const { summary, summaryAt, title, sessionId } = handoff
  const isShownElsewhere = ({ kind, text, time }: NoteView): boolean =>
    (kind === 'summary' && time === summaryAt) ||
    (!!summaryAt && !!summary && wordingOf({ text }) === wordingOf({ text: summary })) ||
    (kind === 'title' && text === title && above.startsWith(`# Handoff: ${title}`))
  const isNewer = ({ time }: NoteView): boolean => !summaryAt || time > summaryAt
  const fitted = fitNotes({ ...handoff, notes: handoff.notes.filter((note) => !isShownElsewhere(note)) }, scale)
  const items = fitted.notes
    .filter((note) => isNewer(note) === newer)
    .filter(({ source, text }) => source !== CONVERSATION || text.length < 20 || !above.includes(text))
    .map((note) => renderNoteItem(note, scale))
  const isLast = newer === fitted.notes.every(isNewer)
  return paragraphs(
    items.length > 0 && handoff.notes.length > 1 && !above.includes(NEWEST_FIRST) && NEWEST_FIRST,
    items.join('\n'),
    isLast && leftOutLine(fitted.notesLeftOut, sessionId),
  )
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

/** Its texts are among the notes. */
export const context: Section = {
  heading: 'Project Context',
  body({ context }, scale) {
    if (!context) return ''
    const { role, version, saved_at, active_branch } = context
    return paragraphs(
      `The project's agents share a context (role ${code(role)}, version ${version}, saved ${saved_at}). Load it whole with \`session_load_context\` before saving over it.`,
      active_branch && `Active branch: ${code(clip(active_branch, 200, scale))}`,
    )
  },
}
