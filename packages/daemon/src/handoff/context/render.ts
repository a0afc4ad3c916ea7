import type { Context, DatedEntry } from '../../model/context.ts'
import { blockquote, bullets, clip, code, paragraphs } from '../../model/markdown.ts'
import { ageOf, type NoteKind } from '../../model/note.ts'
import { renderTimeline } from '../notes/render.ts'
import type { Beside } from './beside.ts'
import type { Loaded } from './load.ts'
import type { Saved } from './save.ts'

const ITEMS_AT_A_GLANCE = 15
const NOTES_SCALE = 0.5

interface Part {
  kind: NoteKind
  heading: string
  text: string
}

/** The context's fields, the ledger and the project's other notes as one account, newest first. */
export function renderLoaded(loaded: Loaded, { own, others }: Beside): string {
  const { ledger, ledger_total, other_roles } = loaded
  const fields = partsOf(loaded).map(({ kind, heading, text }) => {
    const time = own.find((note) => note.kind === kind)?.time ?? Date.parse(loaded.saved_at ?? '')
    return { time, text: paragraphs(heading, `Written ${ageOf(time)}.`, text) }
  })
  const entries = ledger.map((entry) => ({ time: Date.parse(entry.saved_at), text: renderEntry(entry) }))
  return paragraphs(
    headerOf(loaded),
    other_roles.length > 0 && `Other roles with a context here: ${other_roles.join(', ')}.`,
    ledger_total > 0 && `Ledger (${ledger.length} of ${ledger_total} entries, newest first).`,
    renderTimeline(others, [...fields, ...entries], NOTES_SCALE),
  )
}

function headerOf(context: Context): string {
  const { version, saved_at, active_branch } = context
  if (version === 0) return `No context has been saved for ${nameOf(context)}.`
  return paragraphs(
    `# Context of ${nameOf(context)}, version ${version}`,
    `Saved ${saved_at}.${active_branch && ` Active branch: ${code(active_branch)}.`}`,
  )
}

function partsOf({ last_summary, open_todos, key_context }: Context): Part[] {
  const parts: Part[] = [
    { kind: 'summary', heading: '## Last summary', text: last_summary && blockquote(last_summary) },
    { kind: 'to-do', heading: '## Open to-dos', text: bullets(open_todos, open_todos.length, 1) },
    { kind: 'context', heading: '## Key context', text: key_context && blockquote(key_context) },
  ]
  return parts.filter(({ text }) => text)
}

/** After a merge the writer is shown the result, because its next save will count as having seen it. */
export function renderSaved({ context, merge }: Saved): string {
  const saved = `Saved the context of ${nameOf(context)} as version ${context.version}.`
  if (!merge) return saved
  return paragraphs(
    `${saved} It was based on version ${merge.base_version}, and was merged with what others saved up to version ${context.version - 1}.`,
    glance('To-dos added:', merge.added),
    glance('To-dos removed:', merge.removed),
    glance('To-dos kept, which others added:', merge.kept),
    glance('To-dos left out, which others removed:', merge.stayed_removed),
    list('Fields kept as others changed them:', merge.kept_fields),
    list("Fields where this save replaced another's change:", merge.overwritten_fields),
    headerOf(context),
    ...partsOf(context).flatMap(({ heading, text }) => [heading, text]),
  )
}

export function nameOf({ project, role }: Pick<Context, 'project' | 'role'>): string {
  return `${code(project)} (role ${role})`
}

function renderEntry({ saved_at, conversation_id, summary, todos, files_changed, decisions }: DatedEntry): string {
  return paragraphs(
    `## Ledger entry of ${saved_at} (${ageOf(Date.parse(saved_at))})${conversation_id ? `, conversation ${code(conversation_id)}` : ''}`,
    blockquote(summary),
    list('Decisions:', decisions),
    list('To-dos:', todos),
    list('Files changed:', files_changed),
  )
}

function glance(heading: string, items: readonly string[]): string {
  return list(
    heading,
    items.map((text) => clip(text, 150, 1)),
    ITEMS_AT_A_GLANCE,
  )
}

function list(heading: string, items: readonly string[], shown = items.length): string {
  return items.length > 0 ? `${heading}\n${bullets(items, shown, 1)}` : ''
}
