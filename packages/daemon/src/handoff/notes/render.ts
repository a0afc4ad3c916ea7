import { blockquote, clip, paragraphs, type Scale } from '../../model/markdown.ts'
import { ageOf, type NoteKind } from '../../model/note.ts'
import type { Notes, NoteView } from './select.ts'

const NOTES_BYTES = 12_000
const SPARE_BYTES = 3000
const LENGTHS: Partial<Record<NoteKind, number>> = { summary: 2000, context: 3000, objective: 1500, 'next step': 1500 }

export const NEWEST_FIRST =
  'Notes are newest first, and the newer holds: an older decision may be replaced, a blocker answered or a to-do done.'

/** Something that a reader shows in a form of its own, in its place among the notes. */
export interface Block {
  time: number
  text: string
}

/** As many as the scale leaves room for, the most needed first, and still newest first. */
export function fitNotes({ notes, notesLeftOut }: Notes, scale: Scale): Notes {
  const kept = new Set<NoteView>()
  let [room, spareRoom] = [NOTES_BYTES * scale, SPARE_BYTES * scale]
  for (const note of notes.toSorted((a, b) => a.rank - b.rank)) {
    const bytes = Buffer.byteLength(renderNoteItem(note, scale))
    room -= bytes
    if (note.spare) spareRoom -= bytes
    if (room < 0 || spareRoom < 0) break
    kept.add(note)
  }
  return { notes: notes.filter((note) => kept.has(note)), notesLeftOut: notesLeftOut + notes.length - kept.size }
}

export function labelOf({ kind, source, time, sessionId, elsewhere }: NoteView): string {
  const where = elsewhere ? `${source}, in another thread, session ${sessionId}` : source
  return `${kind.charAt(0).toUpperCase()}${kind.slice(1)} (${where}, ${ageOf(Date.parse(time))})`
}

export function renderNoteItem(note: NoteView, scale: Scale): string {
  const text = clip(note.text, LENGTHS[note.kind] ?? 600, scale)
  const body = /[\r\n]/.test(text) ? `\n${blockquote(text).replace(/^/gm, '  ')}` : ` ${text}`
  return `- ${labelOf(note).replace(/[\r\n]+/g, ' ')}:${body}`
}

export function leftOutLine(count: number, sessionId = 'SESSION'): string {
  if (count === 0) return ''
  return `${count} more ${count === 1 ? 'note is' : 'notes are'} left out, and may be newer than some of these. \`handshake search WORDS\` finds any note; \`handshake journal ${sessionId}\` and \`handshake context show --level deep\` list them.`
}

/** Notes and blocks as one account, newest first. */
export function renderTimeline(all: Notes, blocks: readonly Block[], scale: Scale, sessionId?: string): string {
  const { notes, notesLeftOut } = fitNotes(all, scale)
  const entries = [
    ...blocks.map((block) => ({ ...block, isNote: false })),
    ...notes.map((note) => ({ time: Date.parse(note.time), text: renderNoteItem(note, scale), isNote: true })),
  ].sort((a, b) => b.time - a.time)
  const account = entries.map(({ text, isNote }, index) => {
    if (!isNote) return `\n\n${text}`
    return entries[index - 1]?.isNote ? `\n${text}` : `\n\n## Notes\n\n${text}`
  })
  return paragraphs(
    notes.length > 0 && NEWEST_FIRST,
    account.join('').trimStart(),
    leftOutLine(notesLeftOut, sessionId),
  )
}
