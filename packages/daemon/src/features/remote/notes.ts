import { contextsSince } from '../../handoff/context/exchange.ts'
import { readAllEdits, type TopicNeeds } from '../../handoff/topics/read-edits.ts'
import type { FinderNeeds } from '../../history/imported-projects/origin.ts'
import { conversationOf } from '../../history/sessions/lineage.ts'
import type { Config } from '../../model/config/config.ts'
import { limits } from '../../model/export/format.ts'
import { isNote, NoteRecord } from '../../model/export/notes.ts'
import type { Session } from '../../model/session.ts'
import { knownSecrets } from '../../system/redact/known-secrets.ts'
import { contextWriters } from '../../system/store/contexts.ts'
import { isForgotten } from '../../system/store/forgotten.ts'
import { type PushedNotes, pushedNotes } from '../../system/store/remote.ts'
import { sessionById, sessionByNativeId } from '../../system/store/sessions.ts'
import {
  BY_HAND,
  type Collected,
  collectNotes,
  contextNote,
  projectIn,
  projectRecords,
  redactNotes,
} from '../transfer/collect-notes.ts'
import { digestOf } from '../transfer/mark.ts'
import { type Merged, mergeNotes, placesOf } from '../transfer/merge-notes.ts'
import { recordsIn } from '../transfer/read.ts'
import { inheritsExcluded, isExcluded } from './withheld.ts'

/** In the format of an export, so that a Handshake that cannot read it says so, and tries again once it can. */
export const NOTES_FILE = 'notes'

export interface PackedNotes {
  records: NoteRecord[]
  pushed: PushedNotes
  counts: Merged
}

type Needs = TopicNeeds & FinderNeeds & { config(): Config }

/** The notes that were written or changed on this machine since they were last pushed. */
export async function packNotes(needs: Needs, contextMark: number | undefined): Promise<PackedNotes> {
  const { db, exclusion } = needs
  await db.lock.whenFree(() => readAllEdits(needs))
  const earlier = pushedNotes(db)
  const all = collectNotes(db)
  const changed = all.filter(
    (note) => !note.received && earlier.get(note.key) !== digestOf(note.record) && mayLeave(needs, note),
  )
  const present = new Set(all.map(({ key }) => key))
  const gone = [...earlier.keys()].filter((key) => !present.has(key))
  const deleted = gone.flatMap((key): NoteRecord | [] =>
    key.startsWith(BY_HAND) ? { type: 'topic-deleted', key: key.slice(BY_HAND.length) } : [],
  )
  const since = contextsSince(db, contextMark)
  const writers = contextWriters(db)
  const contexts = since.records
    .map((record) => ({ record: contextNote(record), session: sessionById(db, writers.get(record.id) ?? '') }))
    .filter(({ record, session }) => !exclusion.covers(projectIn(record)) && !(session && isExcluded(needs, session)))

  const wanted = [...changed, ...deleted.map((record) => ({ record })), ...contexts]
  const readable = wanted.filter(({ record }) => NoteRecord.safeParse(record).success)
  const projects = await projectRecords(
    needs,
    readable.map(({ record }) => record),
  )
  const records = leaving(needs, readable)
  const contextCount = records.filter(({ type }) => type === 'context').length
  return {
    records: records.length > 0 ? [...projects, ...records] : [],
    pushed: { contextMark: since.mark, sent: changed.map(({ key, record }) => [key, digestOf(record)]), gone },
    counts: {
      notes: records.length - contextCount,
      contexts: contextCount,
      unreadable: wanted.length - readable.length,
    },
  }
}

function mayLeave(needs: Needs, { record, session }: Collected): boolean {
  if (needs.exclusion.covers(projectIn(record))) return false
  // A memory folder's name does not give its project's path, which may be an excluded one.
  if (!session) return needs.exclusion.isEmpty() || (projectIn(record)?.includes('/') ?? false)
  // A name is its whole thread's.
  if (record.type === 'name' && inheritsExcluded(needs, session)) return false
  return session.messageCount > 0 && !isExcluded(needs, session)
}

/** Each is redacted with the secrets that its own session shows. That session may have been forgotten meanwhile. */
function leaving({ db, config }: Needs, notes: readonly { record: NoteRecord; session?: Session }[]): NoteRecord[] {
  const secrets = new Map<string, ReturnType<typeof knownSecrets>>()
  const kept = notes.filter(({ session }) => !session || sessionById(db, session.id))
  // In order, since each change of a context builds on the one before.
  return kept.flatMap(({ record, session }) => {
    if (!config().remote.redact) return record
    if (session && !secrets.has(session.id)) secrets.set(session.id, knownSecrets(conversationOf(db, session)))
    return redactNotes([record], session && secrets.get(session.id)).value
  })
}

/** It is `waiting` while it has notes of a session that has not come yet. */
export async function unpackNotes(
  needs: FinderNeeds,
  bytes: AsyncIterable<Buffer>,
): Promise<Merged & { waiting: boolean }> {
  const notes: NoteRecord[] = []
  let unreadable = 0
  for await (const run of recordsIn(bytes, limits)) {
    for (const { record } of run) {
      if (isNote(record)) notes.push(record)
      else unreadable++
    }
  }
  const merged = await receiveNotes(needs, notes)
  return { ...merged, unreadable: merged.unreadable + unreadable }
}

export async function receiveNotes(
  needs: FinderNeeds,
  notes: readonly NoteRecord[],
): Promise<Merged & { waiting: boolean }> {
  const { db } = needs
  // Between one user's machines, a plain folder at the same path is taken for the same project.
  const places = await placesOf(needs, notes, ({ path }) => path)
  let waiting = false
  const merged = await db.lock.whenFree(() =>
    db.transaction(() =>
      mergeNotes(db, notes, places, ({ agent, nativeId }) => {
        const session = sessionByNativeId(db, agent, nativeId)
        waiting ||= !session && !isForgotten(db, agent, nativeId)
        return session
      }),
    ),
  )
  return { ...merged, waiting }
}
