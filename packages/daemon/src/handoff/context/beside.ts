import { wordingOf } from '../../history/notes/read.ts'
import type { Note } from '../../model/note.ts'
import { redact } from '../../system/redact/redact.ts'
import type { Database } from '../../system/store/database.ts'
import { NO_NOTES, type Notes, projectNotes, selectNotes } from '../notes/select.ts'
import type { Loaded } from './load.ts'

export interface Beside {
  /** The context's own texts, which say when each was written. */
  own: Note[]
  others: Notes
}

export const NOTHING_BESIDE: Beside = { own: [], others: NO_NOTES }

/** The project's notes that a loaded context does not show itself. Whoever names a role is spared those of the others. */
export function notesBeside(db: Database, loaded: Loaded, isRoleNamed: boolean): Beside {
  const all = projectNotes(db, loaded.project)
  const own = all.filter(({ source, name, closed }) => source === 'context' && name === loaded.role && !closed)
  const inLedger = loaded.ledger.flatMap(({ summary, decisions, todos }) => [summary, ...decisions, ...todos])
  const shown = new Set([...own, ...inLedger.map((text) => ({ text }))].map(wordingOf))
  const rest = all.filter(
    ({ source, name }) => (source !== 'context' && source !== 'ledger') || (!isRoleNamed && name !== loaded.role),
  )
  return { own, others: redact(selectNotes(db, rest, { omits: (note) => shown.has(wordingOf(note)) })).value }
}
