import { isDeepStrictEqual } from 'node:util'
import { codeOf } from '@handshake/core/errors'
import { applyChanges, applyFacts } from '../../history/capture/apply.ts'
import { saveSource } from '../../history/capture/save.ts'
import type { Session } from '../../model/session.ts'
import { chunkIdsOf } from '../../system/store/chunks.ts'
import type { Database } from '../../system/store/database.ts'
import { clearSkipped } from '../../system/store/health.ts'
import { followSession } from '../../system/store/moves.ts'
import { bookmarksIn, deleteDerived, hasLostRaw, moveBookmarks, setLostRaw } from '../../system/store/rebuilding.ts'
import type { Salvaged } from '../../system/store/salvage/copy.ts'
import {
  closeGaps,
  countMessages,
  deleteRaw,
  detachLostChunks,
  distrustRaw,
  hasWholeTree,
  sessionIds,
} from '../../system/store/salvage/mending.ts'
import { indexSession, unindexSession } from '../../system/store/search-index.ts'
import { sessionById, updateSession } from '../../system/store/sessions.ts'
import type { RecoveryNeeds } from './needs.ts'
import { keysInRaw, rawChanges } from './raw.ts'
import { transcriptCovering } from './transcript.ts'

const CHUNK_INDEX = 'chunks_by_session'

/**
 * A conversation is kept up to three times: as messages, as raw records and by its agent. Each damaged session is made
 * again from the best of them, and every session is indexed. Gives the ids of those that still lack something.
 */
export async function mendSessions(
  db: Database,
  { renamed, lackingImages, ...salvaged }: Salvaged & { renamed: Set<string>; lackingImages: Set<string> },
  needs: RecoveryNeeds,
): Promise<string[]> {
  const lostChunks = chunkLosses(db, salvaged)
  const incomplete: string[] = []
  for (const id of sessionIds(db)) {
    const session = sessionById(db, id)
    if (!session) continue
    const isRenamed = renamed.has(id)
    const rawIsWhole =
      !detachLostChunks(db, id) &&
      !lostChunks(id, isRenamed || session.messageCount > 0) &&
      !lackingImages.has(id) &&
      !hasLostRaw(db, id)
    try {
      if (!(await mend(db, session, { rawIsWhole, isRenamed }, needs))) incomplete.push(id)
      indexSession(db, id)
    } catch (err) {
      if (codeOf(err) === 'DISK_FULL') throw err
      // A stray byte can leave a row that is well formed and makes no sense.
      needs.log.warn({ err, session: id }, 'could not mend a session')
      keepMessages(db, session, false)
      incomplete.push(id)
    }
  }
  setLostRaw(db, incomplete)
  return [...new Set(incomplete)]
}

/** Says whether the session is now whole. */
async function mend(
  db: Database,
  session: Session,
  { rawIsWhole, isRenamed }: { rawIsWhole: boolean; isRenamed: boolean },
  needs: RecoveryNeeds,
): Promise<boolean> {
  if (rawIsWhole && !isRenamed && hasWholeTree(db, session)) return true
  const { id } = session
  const bookmarks = bookmarksIn(db, id)
  if (!rawIsWhole) distrustRaw(db, id)
  const transcript = rawIsWhole ? undefined : await transcriptCovering(db, session, needs)
  if (transcript) {
    deleteRaw(db, id)
    clear(db, session)
    await saveSource(db, transcript.agent, transcript.source)
  } else if (rawIsWhole || keysInRaw(db, id).size > countMessages(db, id)) deriveAgain(db, session)
  else keepMessages(db, session, isRenamed)
  keepLineage(db, session)
  moveBookmarks(db, id, bookmarks)
  return rawIsWhole || transcript !== undefined
}

/** Tells by the old index whether a session has lost raw records. Where that is damaged too, it assumes so. */
function chunkLosses(db: Database, { damaged, entriesOf }: Salvaged): (session: string, hadSome: boolean) => boolean {
  if (!damaged.has('chunks')) return () => false
  const indexed = new Map<unknown, Set<number>>()
  for (const [session, id] of entriesOf(CHUNK_INDEX))
    indexed.set(session, (indexed.get(session) ?? new Set<number>()).add(Number(id)))
  return (session, hadSome) => {
    const left = new Set(chunkIdsOf(db, session))
    return (hadSome && left.size === 0) || !isDeepStrictEqual(left, indexed.get(session) ?? new Set())
  }
}

function clear(db: Database, session: Session): Session {
  const empty = { ...session, head: null, messageCount: 0 }
  unindexSession(db, session.id)
  deleteDerived(db, session.id)
  clearSkipped(db, session.id)
  updateSession(db, empty)
  return empty
}

function deriveAgain(db: Database, before: Session): void {
  db.transaction(() => {
    const session = clear(db, before)
    for (const { chunk, changes } of rawChanges(db, session.id)) applyChanges(db, session, changes, chunk)
  })
}

function keepMessages(db: Database, before: Session, lacksFacts: boolean): void {
  const session = { ...before, ...closeGaps(db, before.id) }
  for (const { changes } of lacksFacts ? rawChanges(db, session.id) : [])
    for (const change of changes)
      if (change.type === 'facts')
        applyFacts(session, { ...change, cwd: change.cwd && followSession(db, session, change.cwd) })
  updateSession(db, session)
}

/** Reading a first prompt again must not link a session anew, to wherever its origin has got to since. */
function keepLineage(db: Database, { id, restoredFrom, restoredHead }: Session): void {
  const session = sessionById(db, id)
  if (session && restoredFrom) updateSession(db, { ...session, restoredFrom, restoredHead })
}
