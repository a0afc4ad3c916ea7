import type { Note } from '../../model/note.ts'
import type { Term } from '../../model/search-words.ts'
import type { Database } from '../../system/store/database.ts'
import { type Match, type Scope, sessionsInScope, titlesWith } from '../../system/store/search-queries.ts'
import { readNotes, wordingOf } from '../notes/read.ts'
import { occurrences } from './occurrences.ts'

/** Titles and notes are few and short, so they are read as they stand rather than indexed. */
export type Writing =
  | { kind: 'title'; key: string; session: string; text: string }
  | { kind: 'note'; key: string; session: string | null; text: string; note: Note }

/** Where words can be found. */
export type Place = Writing | { kind: 'message'; key: string; session: string; id: number }

export function messagePlace({ id, session }: Match): Place {
  return { kind: 'message', key: `message:${id}`, session, id }
}

/** The titles, and then the notes, that may hold one of some terms. Of several that say the same, the first. */
export function writingsFor(db: Database, terms: readonly Term[], scope: Scope): Writing[] {
  const fragments = [...new Set(terms.map(fragmentOf))]
  const titles = titlesWith(db, fragments, scope).map(
    ({ id, title }): Writing => ({ kind: 'title', key: `title:${id}`, session: id, text: title }),
  )
  const notes = notesIn(db, scope)
    .filter(({ text }) => fragments.some((fragment) => mayHold(text, fragment)))
    .map((note, at): Writing => ({ kind: 'note', key: `note:${at}`, session: note.session, text: note.text, note }))
  const seen = new Set<string>()
  return [...titles, ...notes].filter((writing) => {
    const key = `${writing.session ?? (writing.kind === 'note' && writing.note.project)} ${wordingOf(writing)}`
    return !seen.has(key) && seen.add(key)
  })
}

export function holds({ text }: Writing, term: Term): boolean {
  return mayHold(text, fragmentOf(term)) && !occurrences(text, [term]).next().done
}

/** Those that still stand come first. */
function notesIn(db: Database, scope: Scope): Note[] {
  const { agent, project, sessions, since = 0 } = scope
  const notes = readNotes(db, { project, sessions }).filter(({ time }) => time >= since)
  const owners = notes.flatMap(({ session }) => session ?? [])
  const allowed = agent || sessions ? sessionsInScope(db, owners, { agent, project, sessions }) : undefined
  return notes
    .filter(({ session }) => !allowed || (session !== null && allowed.has(session)))
    .sort((a, b) => Number(a.closed) - Number(b.closed))
}

/** The letters that all of a term's patterns begin with. */
function fragmentOf({ patterns }: Term): string {
  const [first = '', ...others] = patterns.map(({ words }) => words[0] ?? '')
  let length = first.length
  for (const other of others) while (!other.startsWith(first.slice(0, length))) length--
  return first.slice(0, length)
}

function mayHold(text: string, fragment: string): boolean {
  return text.toLowerCase().includes(fragment) || /\P{ASCII}/u.test(text)
}
