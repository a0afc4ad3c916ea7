import { readNotes, wordingOf } from '../../history/notes/read.ts'
import { conversationOf } from '../../history/sessions/lineage.ts'
import { type Note, type NoteKind, sourceOf } from '../../model/note.ts'
import { isoTime } from '../../model/time.ts'
import { slugOf } from '../../model/topic.ts'
import { knownSecrets } from '../../system/redact/known-secrets.ts'
import { redact, type Secrets } from '../../system/redact/redact.ts'
import type { Database } from '../../system/store/database.ts'
import { sessionById } from '../../system/store/sessions.ts'
import { storedAs } from '../context/scope.ts'
import { currentNotes } from './current.ts'
import { byNeed } from './rank.ts'

const MAX_NOTES = 150
const MAX_SPARE = 30
const MESSAGES_READ = 20_000

export interface NoteView {
  kind: NoteKind
  text: string
  /** In words. */
  source: string
  time: string
  sessionId: string | null
  /** It was written in another thread than the reader's. */
  elsewhere: boolean
  /** Where not all fit, the lowest are shown. A spare one gets only room that is left over. */
  rank: number
  spare: boolean
}

export interface Notes {
  /** Newest first. */
  notes: NoteView[]
  notesLeftOut: number
}

export const NO_NOTES: Notes = { notes: [], notesLeftOut: 0 }

export interface Reader {
  /** The sessions whose notes are its own. Without any, all are. */
  sessions?: readonly string[]
  /** What it shows in another form. */
  omits?(note: Note): boolean
  /** The sessions whose secrets it removes itself. */
  redacts?: readonly string[]
  /** How much of other conversations may be read to learn their secrets. The notes of the rest are left out. */
  messagesRead?: number
  /** Only so many of the newest, whatever their kind. */
  newest?: number
  /** The slugs of the topics that are its own, whoever saved them last. */
  topics?: readonly string[]
}

/** With what was saved under the project's bare name, before its path was known. */
export function projectNotes(db: Database, project: string | null, sessions: readonly string[] = []): Note[] {
  const notes = readNotes(db, { project: project ?? undefined, sessions })
  const name = project && storedAs(db, project)
  if (!name || name === project) return notes
  return [...notes, ...readNotes(db, { project: name })].sort((a, b) => b.time - a.time)
}

/** The notes that a reader needs most. Those of a session that it does not redact come redacted. */
export function selectNotes(db: Database, all: readonly Note[], reader: Reader = {}): Notes {
  const { sessions, omits, newest, topics = [] } = reader
  const isElsewhere = ({ session }: Note): boolean => !!session && !!sessions && !sessions.includes(session)
  const isNear = (note: Note): boolean =>
    note.source !== 'ledger' &&
    (!isElsewhere(note) || (note.source === 'handoff' && topics.includes(slugOf(note.name))))
  const near = new Set(all.filter((note) => !note.closed && isNear(note)).map(wordingOf))
  const isOwn = (note: Note): boolean => isNear(note) || near.has(wordingOf(note))
  const current = currentNotes(all)
  const ordered = newest ? current.map((note) => ({ note, spare: false })) : byNeed(current, isOwn)
  const ranked = ordered.filter(({ note }) => !omits?.(note))
  const wanted = [...ranked.filter(({ spare }) => !spare), ...ranked.filter(({ spare }) => spare).slice(0, MAX_SPARE)]
  const textOf = redactor(db, reader)
  const views = new Map<Note, NoteView>()
  for (const [rank, { note, spare }] of wanted.slice(0, newest ?? MAX_NOTES).entries()) {
    const { kind, time, session: sessionId } = note
    const text = textOf(note)
    const origin = { source: sourceOf(note), time: isoTime(time), sessionId, elsewhere: isElsewhere(note) }
    if (text) views.set(note, { kind, text, ...origin, rank, spare })
  }
  return { notes: current.flatMap((note) => views.get(note) ?? []), notesLeftOut: ranked.length - views.size }
}

/** A note may repeat a password that only its own conversation shows to be one. A handoff lost those when it was saved. */
function redactor(
  db: Database,
  { sessions, redacts, messagesRead = MESSAGES_READ }: Reader,
): (note: Note) => string | undefined {
  const learnt = new Map<string, Secrets | undefined>()
  let room = messagesRead
  function learn(id: string): Secrets | undefined {
    const session = sessionById(db, id)
    if (!session || (session.messageCount > room && !sessions?.includes(id))) return undefined
    room -= session.messageCount
    return knownSecrets(conversationOf(db, session))
  }
  return ({ text, session, source }) => {
    if (!session || source === 'handoff' || redacts?.includes(session)) return text
    if (!learnt.has(session)) learnt.set(session, learn(session))
    const secrets = learnt.get(session)
    return secrets && redact(text, secrets).value
  }
}
