import { hostname } from 'node:os'
import { isAbsolute } from 'node:path'
import { type ContextRecord, contextsIn } from '../../handoff/context/exchange.ts'
import { type FinderNeeds, originOf } from '../../history/imported-projects/origin.ts'
import { sessionsSharingNotes } from '../../history/notes/sharing.ts'
import type { NoteRecord } from '../../model/export/notes.ts'
import type { Session, SessionName } from '../../model/session.ts'
import { redact, type secretsIn } from '../../system/redact/redact.ts'
import { archivedAt } from '../../system/store/archives.ts'
import { addedToImports } from '../../system/store/checkpoints.ts'
import type { Database } from '../../system/store/database.ts'
import { identityAt } from '../../system/store/folders.ts'
import { importOf } from '../../system/store/imports.ts'
import { keyedEntries } from '../../system/store/journal.ts'
import { labelChanges } from '../../system/store/labels.ts'
import { laneOf, sessionsOfLane } from '../../system/store/lanes.ts'
import { notePlaces } from '../../system/store/note-places.ts'
import { isPinned } from '../../system/store/pins.ts'
import { sessionById } from '../../system/store/sessions.ts'
import { versionedTopics } from '../../system/store/topics.ts'
import { allUndos } from '../../system/store/undos.ts'
import { NO_FILES } from './merge.ts'

export interface Collected {
  /** Stays the same when the note changes. */
  key: string
  record: NoteRecord
  session?: Session
  /** It is as another machine left it. */
  received: boolean
}

export const BY_HAND = 'written:'

/** Every note here but the contexts, as it would travel, and not redacted. */
export function collectNotes(db: Database): Collected[] {
  return [...labels(db), ...undos(db), ...journal(db), ...remarks(db), ...topics(db)]
}

/** Those of one session's export: its thread's, and those of its project that are no thread's. */
export function notesOfSession(db: Database, own: Session): NoteRecord[] {
  const sharing = new Set(sessionsSharingNotes(db, own).map(({ id }) => id))
  const notes = collectNotes(db).filter(({ record, session }) => {
    if (!session) return projectIn(record) === own.project
    return session.id === own.id || (sharing.has(session.id) && (record.type === 'journal' || record.type === 'topic'))
  })
  return [...notes.map(({ record }) => record), ...(own.project ? contextsIn(db, own.project) : []).map(contextNote)]
}

export function contextNote(record: ContextRecord): NoteRecord {
  return { type: 'context', record }
}

export function projectIn(note: NoteRecord): string | undefined {
  return note.type === 'context' ? note.record.project : note.type === 'topic' ? note.project : undefined
}

/** What another machine needs to find the projects of some notes. */
export async function projectRecords(needs: FinderNeeds, notes: readonly NoteRecord[]): Promise<NoteRecord[]> {
  const records: NoteRecord[] = []
  for (const path of new Set(notes.flatMap((note) => projectIn(note) ?? []))) {
    const remembered = identityAt(needs.db, path) ?? notePlaces(needs.db).find(({ name }) => name === path)?.origin
    const origin =
      (isAbsolute(path) ? await originOf(needs, path) : null) ?? (remembered ? { root: path, ...remembered } : null)
    records.push({ type: 'project', machine: hostname(), path, origin })
  }
  return records
}

/** Only what was written is redacted, and not what a record is found by. */
export function redactNotes(
  notes: readonly NoteRecord[],
  known?: ReturnType<typeof secretsIn>,
): { value: NoteRecord[]; found: Record<string, number> } {
  const { value, found } = redact(notes.map(wordsOf), known)
  return { value: notes.map((note, index) => withWords(note, value[index])), found }
}

function wordsOf(note: NoteRecord): object {
  if (note.type === 'journal') return { text: note.text }
  if (note.type === 'remark') return { title: note.title, summary: note.summary, decisions: note.decisions }
  if (note.type === 'name') return { name: note.name }
  if (note.type === 'topic') return { name: note.name, body: note.body, edits: note.edits, absent: note.absent }
  if (note.type !== 'context') return {}
  const { fields, added, removed, entry } = note.record
  return { fields, added, removed, entry }
}

function withWords(note: NoteRecord, words: object | undefined): NoteRecord {
  return note.type === 'context' ? { ...note, record: { ...note.record, ...words } } : { ...note, ...words }
}

function nameOf({ agent, nativeId }: Session): SessionName {
  return { agent, nativeId }
}

function* labels(db: Database): Generator<Collected> {
  for (const { session: id, label, changedAt, received } of labelChanges(db)) {
    const session = sessionById(db, id)
    if (!session) continue
    const change = { session: nameOf(session), changedAt }
    const record: NoteRecord =
      label === 'name'
        ? { type: label, ...change, name: session.title ?? '' }
        : { type: label, ...change, pinned: isPinned(db, id), archivedAt: archivedAt(db, id) ?? null }
    yield { key: `${label}:${id}`, record, session, received: received === 1 }
  }
}

function* undos(db: Database): Generator<Collected> {
  for (const { session: id, undone, replaces, redoneAt } of allUndos(db)) {
    const session = sessionById(db, id)
    if (!session) continue
    const record: NoteRecord = { type: 'undo', session: nameOf(session), undone, replaces, redoneAt }
    yield { key: `undo:${id}`, record, session, received: importOf(db, id) !== undefined }
  }
}

function* journal(db: Database): Generator<Collected> {
  const carriers = new Map<string, Session | undefined>()
  for (const { session: id, received, ...entry } of keyedEntries(db)) {
    if (!carriers.has(id)) carriers.set(id, carrierOf(db, id))
    const session = carriers.get(id)
    if (!session) continue
    const record: NoteRecord = { type: 'journal', session: nameOf(session), ...entry }
    yield { key: `journal:${entry.key}`, record, session, received }
  }
}

function* remarks(db: Database): Generator<Collected> {
  for (const { id, session: owner, createdAt, title, summary, decisions } of addedToImports(db, NO_FILES)) {
    const session = sessionById(db, owner)
    if (!session || !(title || summary || decisions?.length)) continue
    const record: NoteRecord = { type: 'remark', session: nameOf(session), id, createdAt, title, summary, decisions }
    yield { key: `remark:${id}`, record, session, received: false }
  }
}

function* topics(db: Database): Generator<Collected> {
  for (const { topic, version } of versionedTopics(db)) {
    const { checkpoint, project, name, status, savedAt, absent, body, edits } = topic
    const { key, changedAt, received } = version
    const session = topic.session === null ? undefined : carrierOf(db, topic.session)
    const owner = { session: session ? nameOf(session) : null, checkpoint, project }
    const record: NoteRecord = { type: 'topic', key, changedAt, ...owner, name, status, savedAt, absent, body, edits }
    yield { key: `${session ? 'topic:' : BY_HAND}${key}`, record, session, received }
  }
}

/** A lane's own session has no messages and never travels, so its notes go with its agent's. */
function carrierOf(db: Database, id: string): Session | undefined {
  const session = sessionById(db, id)
  const lane = session?.messageCount === 0 && laneOf(db, id)
  return (lane && sessionsOfLane(db, lane).find(({ messageCount }) => messageCount > 0)) || session
}
