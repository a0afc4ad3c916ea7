import type { Change } from '../../model/change.ts'
import type { Session, SessionName } from '../../model/session.ts'
import type { Transition } from '../../model/status.ts'
import type { Agent } from '../../system/agents/agent.ts'
import { readLines, toJson } from '../../system/readers/read-lines.ts'
import { chunkIdsOf, readChunk, setReaderState } from '../../system/store/chunks.ts'
import type { Database } from '../../system/store/database.ts'
import { clearSkipped } from '../../system/store/health.ts'
import { bookmarksIn, deleteDerived, hasLostRaw, moveBookmarks } from '../../system/store/rebuilding.ts'
import { indexSession, unindexSession } from '../../system/store/search-index.ts'
import { sessionById, sessionByNativeId, updateSession } from '../../system/store/sessions.ts'
import { type Progress, progressOf, saveProgress } from '../../system/store/sources.ts'
import { reviseFailure } from '../../system/store/transitions.ts'
import { applyChanges } from './apply.ts'

/** Has `rebuildIfOutdated` run as a job. */
export type Rebuild = (session: SessionName) => Promise<void>

export function isOutdated(agent: Agent, progress: Progress | undefined): progress is Progress {
  return progress !== undefined && progress.readerVersion !== agent.readerVersion
}

/**
 * Derives a session again from its raw records, if another version of its reader made it. It needs nothing of the
 * agent's own files, and is one transaction: the old rows stay until the new ones are whole.
 */
export function rebuildIfOutdated(db: Database, agent: Agent, nativeId: string): void {
  const progress = progressOf(db, agent.name, nativeId)
  if (!isOutdated(agent, progress)) return
  const before = sessionByNativeId(db, agent.name, nativeId)
  if (!before) return
  if (hasLostRaw(db, before.id)) {
    saveProgress(db, before.id, { ...progress, readerState: null, readerVersion: agent.readerVersion })
    return
  }

  db.transaction(() => {
    const bookmarks = bookmarksIn(db, before.id)
    unindexSession(db, before.id)
    deleteDerived(db, before.id)
    const session: Session = { ...before, head: null, messageCount: 0 }
    const read = readAgain(db, agent, session, before.messageCount === 0, progress.generation)

    // Reading a first prompt again must not link a session anew, to wherever its origin has got to since.
    const { restoredFrom, restoredHead } =
      before.restoredFrom === null && session.restoredHead === null ? session : before
    updateSession(db, { ...session, restoredFrom, restoredHead })
    if (before.restoredFrom && !sessionById(db, before.restoredFrom)) indexSession(db, session.id)
    moveBookmarks(db, session.id, bookmarks)
    saveProgress(db, session.id, { ...progress, ...read, readerVersion: agent.readerVersion })
  })
}

/** `withStatus` is for a session that was not understood at all; any other has had its transitions. */
function readAgain(
  db: Database,
  agent: Agent,
  session: Session,
  withStatus: boolean,
  current: number,
): Pick<Progress, 'readerState' | 'complete'> {
  let generation: number | undefined
  let reader = agent.reader()
  let complete = false
  let failure: Transition | undefined
  for (const id of chunkIdsOf(db, session.id)) {
    const chunk = readChunk(db, id)
    if (chunk?.format !== agent.name) continue
    if (chunk.generation !== generation) {
      ;[generation, reader, complete] = [chunk.generation, agent.reader(), false]
      clearSkipped(db, session.id)
    }
    setReaderState(db, id, toJson(reader.state()))
    const read = readLines(reader, chunk.lines)
    failure = read.reduce(standingFailure, failure)
    const changes = read.filter(({ type }) => withStatus || type !== 'status')
    complete = applyChanges(db, session, changes, id).reachedHead || complete
  }
  if (failure) reviseFailure(db, session, failure)
  // A source that was emptied has a generation without chunks.
  return generation === current
    ? { readerState: toJson(reader.state()), complete }
    : { readerState: null, complete: false }
}

function standingFailure(failure: Transition | undefined, change: Change): Transition | undefined {
  if (change.type !== 'status') return failure
  if (change.status === 'error') return change
  return change.status === 'idle' && !change.replied ? failure : undefined
}
