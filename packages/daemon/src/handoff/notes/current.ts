import { distinctNotes, wordingOf } from '../../history/notes/read.ts'
import type { Note } from '../../model/note.ts'

/** The notes that are still open, each text once and newest first. */
export function currentNotes(notes: readonly Note[]): Note[] {
  const done = new Set(notes.filter(({ kind, closed }) => closed && kind === 'to-do').map(wordingOf))
  // A ledger is never edited, so its to-dos can only be ticked off elsewhere.
  const open = notes.filter(
    (note) => !note.closed && !(note.source === 'ledger' && note.kind === 'to-do' && done.has(wordingOf(note))),
  )
  const decided = new Set(
    notes.flatMap(({ source, kind, checkpoint }) => (source === 'checkpoint' && kind === 'decision' ? checkpoint : [])),
  )
  // A handoff that was given no decisions repeats the earlier ones, which makes them no newer.
  const isRepeat = ({ source, kind, checkpoint }: Note): boolean =>
    source === 'handoff' && kind === 'decision' && checkpoint !== null && !decided.has(checkpoint)
  const kept = new Set(distinctNotes(open.toSorted((a, b) => Number(isRepeat(a)) - Number(isRepeat(b)))))
  return open.filter((note) => kept.has(note))
}
