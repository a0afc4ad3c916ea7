import { HandshakeError } from '@handshake/core/errors'
import type { Home } from '@handshake/core/home'
import type { FinderNeeds } from '../../history/imported-projects/origin.ts'
import { nameElsewhere } from '../../history/imported-projects/place-notes.ts'
import { sessionsSharingNotes } from '../../history/notes/sharing.ts'
import { limits as defaultLimits, type SessionRecord } from '../../model/export/format.ts'
import type { Identity } from '../../model/export/shapes.ts'
import type { Session } from '../../model/session.ts'
import { blobsOf, withContents } from '../../model/snapshot.ts'
import { oneLine } from '../../model/text.ts'
import { hasBlob, putBlob } from '../../system/store/blobs.ts'
import type { Database } from '../../system/store/database.ts'
import { isForgotten } from '../../system/store/forgotten.ts'
import { awaitingOrigin, importOf, saveImport, setMachine } from '../../system/store/imports.ts'
import { keepOrigin, keptOrigin } from '../../system/store/origins.ts'
import type { Index } from '../../system/store/search-index.ts'
import { openSession, sessionById, sessionByNativeId, updateSession } from '../../system/store/sessions.ts'
import { putSnapshot } from '../../system/store/snapshots.ts'
import { moveHead, placeOfEntry } from '../../system/store/tree.ts'
import { pathTo } from './keys.ts'
import { lastShared, linkToOrigin } from './link.ts'
import { adoptFacts, mergeCheckpoints, mergeMessages } from './merge.ts'
import { mergeNotes, placesOf } from './merge-notes.ts'
import { messageRecord } from './records.ts'
import { batcher, openStage, type Stage } from './stage.ts'
import { type Unpacked, unpack } from './unpack.ts'
import { type Plan, written } from './written.ts'

/** Ends the native id of a session that went another way elsewhere than it did here. */
const DIVERGED = '~elsewhere'

const MACHINE_LENGTH = 64

export interface Staged {
  stage: Stage
  unpacked: Unpacked
}

interface Saved {
  session: Session
  added: { messages: number; checkpoints: number }
  /** The id of this machine's own session, if the export went another way and was saved beside it. */
  diverged: string | null
}

export interface Applied extends Saved {
  /** How many were new, contexts included. */
  notes: number
  /** How many records were left out. */
  unreadable: number
}

/**
 * Saves an export's session, or refuses it and changes nothing. Its bytes come in pieces of any size. An export
 * that was made `since` another is refused with IMPORT_INCOMPLETE until that one has been applied.
 */
export async function applyExport(
  needs: FinderNeeds & { home: Home },
  bytes: AsyncIterable<Buffer>,
  limits = defaultLimits,
): Promise<Applied> {
  const staged = await stageExport(needs, bytes, limits)
  try {
    return await withNotes(needs, await written(needs.db, await planFor(needs.db, staged)))
  } finally {
    staged.stage.close()
  }
}

/** Reads and checks an export without the store. The caller closes the stage. */
export async function stageExport(
  { home }: { home: Home },
  bytes: AsyncIterable<Buffer>,
  limits = defaultLimits,
): Promise<Staged> {
  const stage = openStage(home.root)
  try {
    return { stage, unpacked: await unpack(bytes, stage, limits) }
  } catch (error) {
    stage.close()
    throw error
  }
}

/** Saves the sessions of several exports in one transaction, which is cheaper. If one is refused, none is saved. */
export async function applyTogether(needs: FinderNeeds, exports: readonly Staged[]): Promise<Applied[]> {
  const plans = await inTurn(exports, (staged) => planFor(needs.db, staged))
  const saved = await written(needs.db, async () => {
    const saves = await inTurn(plans, (plan) => plan())
    return (index) => saves.map((save) => save(index))
  })
  return inTurn(saved, (each) => withNotes(needs, each))
}

async function inTurn<Item, Result>(items: readonly Item[], work: (item: Item) => Promise<Result>): Promise<Result[]> {
  const results: Result[] = []
  for (const item of items) results.push(await work(item))
  return results
}

/** An export's notes reach no session outside its own thread, and no folder that merely has the same path. */
async function withNotes(needs: FinderNeeds, [saved, { notes, unreadable }]: [Saved, Unpacked]): Promise<Applied> {
  if (notes.length === 0) return { ...saved, notes: 0, unreadable }
  const { db } = needs
  const { session } = saved
  const places = await placesOf(needs, notes, nameElsewhere)
  const sharing = sessionsSharingNotes(db, session)
  const ownerOf = ({ agent, nativeId }: Identity): Session | undefined =>
    sessionById(db, (sharing.find((each) => each.agent === agent && each.nativeId === nativeId) ?? session).id)
  const merged = await db.lock.whenFree(() => db.transaction(() => mergeNotes(db, notes, places, ownerOf)))
  return {
    ...saved,
    session: sessionById(db, session.id) ?? session,
    notes: merged.notes + merged.contexts,
    unreadable: unreadable + merged.unreadable,
  }
}

async function planFor(db: Database, { stage, unpacked }: Staged): Promise<Plan<[Saved, Unpacked]>> {
  const own = ownSession(db, unpacked.session)
  if (own && (unpacked.head === null || pathTo(db, own, unpacked.head)))
    return async () => () => [{ session: own, added: { messages: 0, checkpoints: 0 }, diverged: null }, unpacked]
  const exported = own ? await beside(db, stage, own, unpacked) : unpacked
  admit(db, exported.session)
  const withFiles = !isOutdated(db, exported.session)
  return async () => {
    const snapshot = withFiles ? await storeContents(db, stage, exported) : undefined
    return (index) => [save(db, { stage, unpacked: exported }, { snapshot, own, index }), unpacked]
  }
}

/** A session that was saved on this machine. No export ever changes one. */
function ownSession(db: Database, { agent, nativeId }: Identity): Session | undefined {
  const session = sessionByNativeId(db, agent, nativeId)
  return session && !importOf(db, session.id) ? session : undefined
}

/** The export as a second session. What it takes as already sent is copied from the first. */
async function beside(db: Database, stage: Stage, own: Session, exported: Unpacked): Promise<Unpacked> {
  const session = { ...exported.session, nativeId: own.nativeId + DIVERGED }
  const shared = session.after && !holds(db, session, session.after) && pathTo(db, own, session.after)
  if (!shared) return { ...exported, session }
  const copies = batcher(stage)
  for (const { key, message } of shared.path) {
    copies.add(messageRecord(key, true, shared.conversation.unabridge(message)))
    await copies.keepUp()
  }
  return {
    ...exported,
    session: { ...session, after: null },
    batches: [...(await copies.finish()), ...exported.batches],
  }
}

function holds(db: Database, { agent, nativeId }: Identity, key: string): boolean {
  const session = sessionByNativeId(db, agent, nativeId)
  return session !== undefined && placeOfEntry(db, session.id, key) !== undefined
}

function admit(db: Database, record: SessionRecord): void {
  const { agent, nativeId, after } = record
  if (isForgotten(db, agent, nativeId) || isForgotten(db, agent, nativeId.replace(DIVERGED, ''))) {
    throw new HandshakeError(
      'SESSION_REFUSED',
      'That session has been forgotten on this machine.',
      'A forgotten session is never saved again. Nothing was imported.',
    )
  }
  if (ownSession(db, record))
    throw new HandshakeError('IMPORT_REFUSED', 'That session has just been saved here.', 'Import it again.')
  if (after && !holds(db, record, after)) {
    throw new HandshakeError(
      'IMPORT_INCOMPLETE',
      'This holds only the later part of a session whose earlier part is not here.',
      'Import a whole export of the session first.',
    )
  }
}

/** Whether a later state of the session is here already. */
function isOutdated(db: Database, { agent, nativeId, updatedAt, asOf }: SessionRecord): boolean {
  const here = importOf(db, sessionByNativeId(db, agent, nativeId)?.id ?? '')
  return here !== undefined && (updatedAt - here.updatedAt || asOf - here.asOf) < 0
}

/** Gives the snapshot's id. Only a partial export may lean on files that are here already. */
async function storeContents(db: Database, stage: Stage, exported: Unpacked): Promise<string | undefined> {
  const { files, origin, blobs, session } = exported
  const snapshot =
    files &&
    withContents(files.snapshot, (content) =>
      'omitted' in content || blobs.has(content.hash) || (session.partial && hasBlob(db, content.hash))
        ? content
        : { size: content.size, omitted: 'unreadable' },
    )
  const named = snapshot && blobsOf(snapshot)
  for (const [hash, extent] of blobs)
    if (named?.has(hash) || hash === origin?.bundle) await putBlob(db, stage.get(extent))
  return snapshot && putSnapshot(db, snapshot)
}

function save(
  db: Database,
  { stage, unpacked: exported }: Staged,
  { snapshot, own, index }: { snapshot?: string; own?: Session; index: Index },
): Saved {
  const { session: record, batches, files, origin } = exported
  // Again, since the contents took time to store.
  admit(db, record)
  const outdated = isOutdated(db, record)
  const session = openSession(db, record.agent, record.nativeId, Math.min(record.startedAt, Date.now()))
  const diverged = own?.id ?? null
  const before = { ...session }
  const messages = mergeMessages(db, session, { stage, batches, after: record.after, revising: !outdated, index })
  if (outdated) {
    moveHead(db, session, before.head)
    updateSession(db, before)
    return { session: before, added: { messages, checkpoints: 0 }, diverged }
  }

  moveHead(db, session, (exported.head && placeOfEntry(db, session.id, exported.head)) || null)
  adoptFacts(session, record)
  updateSession(db, session)
  const restoredFrom = own
    ? { agent: own.agent, nativeId: own.nativeId, key: lastShared(db, own, session) }
    : record.restoredFrom
  saveImport(db, session.id, { asOf: record.asOf, updatedAt: record.updatedAt, restoredFrom })
  if (record.machine) setMachine(db, session.id, oneLine(record.machine, MACHINE_LENGTH))
  session.machine = sessionById(db, session.id)?.machine ?? null
  linkToOrigin(db, session)
  for (const copy of awaitingOrigin(db, session)) linkToOrigin(db, copy)

  const stored = files && snapshot ? { ...files, snapshot } : undefined
  const checkpoints = mergeCheckpoints(db, session, exported.checkpoints, stored)
  // Even without a repository to go by, its recorded path must never pass for a directory of this machine.
  const known = origin?.origin ?? keptOrigin(db, session.id)?.origin
  const unknown = { root: files?.snapshot.root ?? record.cwd ?? '/', remotes: [], rootCommits: [] }
  keepOrigin(db, session.id, { origin: known ?? unknown, bundle: origin?.bundle ?? null })
  return { session, added: { messages, checkpoints }, diverged }
}
