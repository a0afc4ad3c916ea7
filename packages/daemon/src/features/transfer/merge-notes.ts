import { applyContexts, isContextRecord } from '../../handoff/context/exchange.ts'
import { NAME_LENGTH } from '../../handoff/topics/read-edits.ts'
import type { FinderNeeds } from '../../history/imported-projects/origin.ts'
import { type ForeignProject, placeNotes } from '../../history/imported-projects/place-notes.ts'
import type { RecordOf } from '../../model/export/format.ts'
import type { NoteRecord } from '../../model/export/notes.ts'
import { retitle, type Session, type SessionName } from '../../model/session.ts'
import { oneLine } from '../../model/text.ts'
import { slugOf } from '../../model/topic.ts'
import { setArchived } from '../../system/store/archives.ts'
import { addCheckpoint, checkpointById, checkpointsOf, putCheckpoint } from '../../system/store/checkpoints.ts'
import { versionIds } from '../../system/store/contexts.ts'
import type { Database } from '../../system/store/database.ts'
import { keyedEntries, receiveJournalRow } from '../../system/store/journal.ts'
import { receiveLabelChange } from '../../system/store/labels.ts'
import { setPinned } from '../../system/store/pins.ts'
import { sessionById, updateSession } from '../../system/store/sessions.ts'
import { putTopic, type VersionedTopic, versionedTopics } from '../../system/store/topics.ts'
import { receiveUndo } from '../../system/store/undos.ts'
import { projectIn } from './collect-notes.ts'
import { inheritedId, NO_FILES } from './merge.ts'

/** By the path that another machine gave, the project here. */
export type Places = ReadonlyMap<string, string>

export interface Merged {
  /** How many were new, or newer. */
  notes: number
  contexts: number
  unreadable: number
}

/** `otherwise` names a project that cannot be recognised, such as a plain folder. */
export async function placesOf(
  needs: FinderNeeds,
  notes: readonly NoteRecord[],
  otherwise: (project: ForeignProject) => string,
): Promise<Places> {
  const described = new Map(notes.flatMap((note) => (note.type === 'project' ? [[note.path, note] as const] : [])))
  const places = new Map<string, string>()
  for (const path of new Set(notes.flatMap((note) => projectIn(note) ?? []))) {
    const project = described.get(path) ?? { machine: 'elsewhere', path }
    places.set(path, (await placeNotes(needs, project)) ?? otherwise(project))
  }
  return places
}

/** Saves what is new in some notes, in the database alone. Those for which `ownerOf` has no session are left out. */
export function mergeNotes(
  db: Database,
  notes: readonly NoteRecord[],
  places: Places,
  ownerOf: (name: SessionName) => Session | undefined,
): Merged {
  if (notes.length === 0) return { notes: 0, contexts: 0, unreadable: 0 }
  const place = (path: string): string => places.get(path) ?? path
  const entries = new Set(keyedEntries(db).map(({ key }) => key))
  const topics = new Map(versionedTopics(db).map((each) => [each.version.key, each]))

  function merge(note: NoteRecord): boolean {
    if (note.type === 'project' || note.type === 'context') return false
    if (note.type === 'topic-deleted') return archiveDeleted(db, topics.get(note.key))
    const session = note.session ? ownerOf(note.session) : undefined
    if (note.type === 'topic') {
      const merged = (!note.session || session) && mergeTopic(db, note, topics.get(note.key), session, place)
      if (merged) topics.set(note.key, merged)
      return Boolean(merged)
    }
    if (!session) return false
    if (note.type === 'undo') return receiveUndo(db, { ...note, session: session.id })
    if (note.type === 'remark') return mergeRemark(db, note, session)
    if (note.type !== 'journal') return mergeLabel(db, note, session.id)
    if (entries.has(note.key)) return false
    entries.add(note.key)
    receiveJournalRow(db, session.id, note.key, { ...note, time: Math.min(note.time, Date.now()) })
    return true
  }

  const contexts = notes.flatMap((note) => (note.type === 'context' ? note.record : []))
  const readable = contexts.filter(isContextRecord)
  // Wherever it is kept: a project may have been placed differently since.
  const saved = new Set(versionIds(db))
  const news = readable.filter(({ id }) => !saved.has(id))
  return {
    notes: notes.filter(merge).length,
    contexts: applyContexts(db, news, place),
    unreadable: contexts.length - readable.length,
  }
}

function mergeLabel(db: Database, note: RecordOf<'name' | 'shelf'>, id: string): boolean {
  const session = sessionById(db, id)
  if (!session || !receiveLabelChange(db, id, note.type, note.changedAt)) return false
  if (note.type === 'name') {
    retitle(session, note.name, 'name')
    updateSession(db, session)
  } else {
    setPinned(db, id, note.pinned)
    setArchived(db, id, note.pinned ? null : note.archivedAt)
  }
  return true
}

function mergeRemark(db: Database, note: RecordOf<'remark'>, session: Session): boolean {
  const { id, title, summary, decisions } = note
  if (checkpointById(db, id)) return false
  const position = { session: session.id, head: session.head, createdAt: Math.min(note.createdAt, Date.now()) }
  putCheckpoint(db, { id, ...position, kind: 'manual', snapshot: null, problem: NO_FILES, title, summary, decisions })
  return true
}

function mergeTopic(
  db: Database,
  note: RecordOf<'topic'>,
  known: VersionedTopic | undefined,
  session: Session | undefined,
  place: (path: string) => string,
): VersionedTopic | undefined {
  const { key, changedAt, status, absent, body, edits } = note
  if (known && known.version.changedAt >= changedAt) return undefined
  const version = { key, changedAt, received: true }
  // Its words can be changed only where its file is, and may come back redacted.
  if (known?.topic.file) return { topic: putTopic(db, { ...known.topic, status }, version), version }

  const name = oneLine(note.name, NAME_LENGTH)
  const words = { name, slug: slugOf(name), status, absent, body, edits, savedAt: Math.min(note.savedAt, Date.now()) }
  const project = place(note.project)
  const home = known?.topic ?? {
    project,
    root: project,
    session: session?.id ?? null,
    checkpoint: session ? checkpointFor(db, session, note.checkpoint ?? '') : null,
    file: null,
    stamp: null,
  }
  return { topic: putTopic(db, { ...home, ...words }, version), version }
}

/** A handoff belongs to its session through a checkpoint, and its own may not have come along. */
function checkpointFor(db: Database, session: Session, given: string): string {
  const own = [given, inheritedId(session, given)].find((id) => checkpointById(db, id)?.session === session.id)
  const notes = { title: null, summary: null, decisions: null }
  const position = { session: session.id, head: session.head, createdAt: Date.now() }
  return (
    own ??
    checkpointsOf(db, session.id).find(({ kind }) => kind !== 'undo')?.id ??
    addCheckpoint(db, { ...position, kind: 'manual', snapshot: null, problem: NO_FILES, ...notes }).id
  )
}

function archiveDeleted(db: Database, known: VersionedTopic | undefined): boolean {
  if (!known || known.topic.file || known.topic.status !== 'active') return false
  putTopic(db, { ...known.topic, status: 'archived' }, known.version)
  return true
}
