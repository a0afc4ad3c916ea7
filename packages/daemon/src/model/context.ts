export const SCALARS = ['last_summary', 'key_context', 'active_branch'] as const

export type Scalar = (typeof SCALARS)[number]

/** What agents save and load, under the names that the tools use. */
export type Fields = Record<Scalar, string> & { open_todos: string[] }

/** The tag is the id of the save that added the item, which tells an item that was added again from one that stayed. */
export interface Item {
  text: string
  tag: string
}

export type State = Record<Scalar, string> & { open_todos: Item[] }

/** Whose context. The project is a path, or a name whose path is not known yet. */
export interface Scope {
  project: string
  role: string
}

export interface Version extends Scope {
  version: number
  /** Unlike the number, unique across machines. */
  id: string
  savedAt: number
  kind: 'save' | 'merge' | 'checkout' | 'pulled'
  /** The version that a merged save had seen, or that a checkout brought back. */
  base: number | null
  state: State
}

/** A context as it is shown. Before the first save its version is 0. */
export interface Context extends Scope, Fields {
  version: number
  saved_at: string | null
}

export interface LedgerEntry {
  conversation_id: string | null
  summary: string
  todos: string[]
  files_changed: string[]
  decisions: string[]
}

export type DatedEntry = LedgerEntry & { saved_at: string }

export function emptyState(): State {
  return { last_summary: '', key_context: '', active_branch: '', open_todos: [] }
}

export function fieldsOf(state: State): Fields {
  return { ...state, open_todos: state.open_todos.map(({ text }) => text) }
}
