import type { Context, DatedEntry } from '../../model/context.ts'
import { blockquote, bullets, clip, code, paragraphs } from '../../model/markdown.ts'
import type { Loaded } from './load.ts'
import type { Saved } from './save.ts'

const ITEMS_AT_A_GLANCE = 15

export function renderLoaded(loaded: Loaded): string {
  const { ledger, ledger_total, other_roles } = loaded
  return paragraphs(
    renderContext(loaded),
    other_roles.length > 0 && `Other roles with a context here: ${other_roles.join(', ')}.`,
    ledger_total > 0 && `## Ledger (${ledger.length} of ${ledger_total} entries, newest first)`,
    ...ledger.map(renderEntry),
  )
}

function renderContext(context: Context): string {
  const { version, saved_at, last_summary, open_todos, key_context, active_branch } = context
  if (version === 0) return `No context has been saved for ${nameOf(context)}.`
  return paragraphs(
    `# Context of ${nameOf(context)}, version ${version}`,
    `Saved ${saved_at}.${active_branch && ` Active branch: ${code(active_branch)}.`}`,
    last_summary && `## Last summary\n\n${blockquote(last_summary)}`,
    list('## Open to-dos\n', open_todos),
    key_context && `## Key context\n\n${blockquote(key_context)}`,
  )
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
    renderContext(context),
  )
}

export function nameOf({ project, role }: Pick<Context, 'project' | 'role'>): string {
  return `${code(project)} (role ${role})`
}

function renderEntry({ saved_at, conversation_id, summary, todos, files_changed, decisions }: DatedEntry): string {
  return paragraphs(
    `### ${saved_at}${conversation_id ? `, conversation ${code(conversation_id)}` : ''}`,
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
