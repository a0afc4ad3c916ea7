import type { State } from '../../model/context.ts'
import type { Note, NoteKind } from '../../model/note.ts'
import type { Topic, TopicBody } from '../../model/topic.ts'
import type { Database } from '../../system/store/database.ts'
import {
  contextStates,
  journalEntries,
  ledgerEntries,
  type NoteScope,
  notedCheckpoints,
  topicHandoffs,
} from '../../system/store/notes.ts'
import { undoneCheckpoints } from './undone.ts'

type Words = Pick<Note, 'kind' | 'text'> & { closed?: boolean }

/** Every note of a scope, newest first and not redacted. A text that was saved twice is here twice. */
export function readNotes(db: Database, scope: NoteScope = {}): Note[] {
  return [
    ...journalNotes(db, scope),
    ...ledgerNotes(db, scope),
    ...contextNotes(db, scope),
    ...topicNotes(topicHandoffs(db, scope)),
    ...checkpointNotes(db, scope),
  ].sort((a, b) => b.time - a.time)
}

/** Of notes that say the same, the first. */
export function distinctNotes<T extends Pick<Note, 'text'>>(notes: readonly T[]): T[] {
  const seen = new Set<string>()
  return notes.filter((note) => {
    const key = wordingOf(note)
    return !seen.has(key) && seen.add(key)
  })
}

/** What is left of a text when the ways in which the doors tidy it are set aside. `complete` adds a prefix. */
export function wordingOf({ text }: Pick<Note, 'text'>): string {
  return text
    .replace(/^Complete: |^\s*[-*•] +|\.\s*$/g, '')
    .replace(/\s+/g, ' ')
    .trim()
    .toLowerCase()
}

export function journalNotes(db: Database, scope: NoteScope): Note[] {
  return journalEntries(db, scope).map((row) => ({
    ...row,
    kind: 'log',
    source: 'journal',
    checkpoint: null,
    closed: false,
  }))
}

function checkpointNotes(db: Database, scope: NoteScope): Note[] {
  const isUndone = undoneCheckpoints(db)
  return notedCheckpoints(db, scope).flatMap(({ title, summary, decisions, ...row }) =>
    notesOf({ ...row, source: 'checkpoint', checkpoint: row.name }, [
      ...words('summary', [summary]),
      ...words('decision', decisions),
      ...words('title', [title]),
    ]).map((note) => ({ ...note, closed: isUndone(row.session, row.name) })),
  )
}

function ledgerNotes(db: Database, scope: NoteScope): Note[] {
  return ledgerEntries(db, scope).flatMap(({ entry, ...row }) =>
    notesOf({ ...row, source: 'ledger', checkpoint: null }, [
      ...words('summary', [entry.summary]),
      ...words('decision', entry.decisions),
      ...words('to-do', entry.todos),
    ]),
  )
}

/** A text is dated by the save that brought it in, and closed unless the live version still has it. */
function contextNotes(db: Database, scope: NoteScope): Note[] {
  const notes: Note[] = []
  let later = { owner: '', notes: new Map<string, Note>() }
  for (const { state, ...row } of contextStates(db, scope)) {
    const owner = JSON.stringify([row.project, row.name])
    const isLive = owner !== later.owner
    const held = new Map<string, Note>()
    for (const { kind, text } of wordsOfContext(state)) {
      const kept = isLive ? undefined : later.notes.get(kind + text)
      const note = kept ?? { ...row, kind, text, source: 'context', checkpoint: null, closed: !isLive }
      if (kept) kept.time = row.time
      else notes.push(note)
      held.set(kind + text, note)
    }
    later = { owner, notes: held }
  }
  return notes
}

function wordsOfContext({ last_summary, key_context, open_todos }: State): Words[] {
  const todos = open_todos.map(({ text }) => text)
  return [...words('summary', [last_summary]), ...words('context', [key_context]), ...words('to-do', todos)]
}

/** Files written by hand can leave a topic with several active handoffs. The newest counts. */
function topicNotes(topics: readonly Topic[]): Note[] {
  const seen = new Set<string>()
  return topics.flatMap(({ project, slug, name, status, savedAt, session, checkpoint, body, edits }) => {
    const key = `${project}/${slug}`
    const isCurrent = status === 'active' && !seen.has(key)
    if (isCurrent) seen.add(key)
    const edited = new Map(edits)
    return notesOf({ source: 'handoff', name, time: savedAt, session, checkpoint, project }, wordsOfTopic(body)).map(
      (note) => ({ ...note, time: edited.get(note.text) ?? savedAt, closed: note.closed || !isCurrent }),
    )
  })
}

export function wordsOfTopic(body: TopicBody): Words[] {
  return [
    ...words('objective', [body.objective]),
    ...words('summary', [body.state]),
    ...body.pending.map(({ text, done }): Words => ({ kind: 'to-do', text, closed: done })),
    ...words('blocker', body.blockers),
    ...words('decision', body.decisions),
    ...words('background', body.background),
    ...words('next step', [body.howToResume]),
    ...words('progress', body.progress),
    ...words('context', [body.other]),
  ]
}

function words(kind: NoteKind, texts: readonly (string | null)[]): Words[] {
  return texts.flatMap((text) => (text ? { kind, text } : []))
}

function notesOf(origin: Omit<Note, keyof Words>, written: readonly Words[]): Note[] {
  return written.map((each) => ({ ...origin, closed: false, ...each }))
}
