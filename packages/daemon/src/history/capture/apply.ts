import { isAbsolute } from 'node:path'
import type { Change, Facts, StatusChange } from '../../model/change.ts'
import { briefOrigin, endsCopy } from '../../model/marks.ts'
import { type Message, textOf } from '../../model/message.ts'
import { linkCopy, retitle, type Session, type SessionName } from '../../model/session.ts'
import { plausibleTime } from '../../model/time.ts'
import { projectOf } from '../../system/git/project.ts'
import { checkpointById } from '../../system/store/checkpoints.ts'
import type { Database } from '../../system/store/database.ts'
import { isForgotten } from '../../system/store/forgotten.ts'
import { countSkipped, GAP_KIND, skippedKind } from '../../system/store/health.ts'
import { noteWindows } from '../../system/store/limits.ts'
import { abridgedMessage, type MessageRow } from '../../system/store/message-row.ts'
import { addMessage, markCarried, nextMessageId, reviseMessage } from '../../system/store/messages.ts'
import { followSession } from '../../system/store/moves.ts'
import { processOf } from '../../system/store/processes.ts'
import { type Index, indexRows } from '../../system/store/search-index.ts'
import { idFor, sessionById, updateSession } from '../../system/store/sessions.ts'
import { addTokens } from '../../system/store/tokens.ts'
import { reportStatus } from '../../system/store/transitions.ts'
import { locate, moveHead, placeOfEntry, rememberEntry } from '../../system/store/tree.ts'
import { type PreparedChange, type PreparedEntry, prepare } from './prepare.ts'
import { titleBy } from './title.ts'

/** Stands in for the parent of a session that an agent ran for itself and that names none, which keeps it unlisted. */
const INTERNAL = 'internal'

export interface Applied {
  /** Some entry, new or known, led to the session's head. */
  reachedHead: boolean
  /** The last response that ended among the changes. */
  response?: Response
}

export interface Response {
  time: number
  /** Its last message. */
  head: number
}

/** Applies the changes that one chunk gave, and saves the session. Call it inside a transaction. */
export function applyChanges(db: Database, session: Session, changes: readonly Change[], chunk: number): Applied {
  return applyPrepared(db, session, prepare(changes), chunk, (rows) => indexRows(db, rows))
}

export function applyPrepared(
  db: Database,
  session: Session,
  changes: readonly PreparedChange[],
  chunk: number,
  index: Index,
): Applied {
  const fallbackTime = session.messageCount === 0 ? session.updatedAt : Date.now()
  const written = new Map<number, MessageRow>()
  let nextId: number | undefined
  let reachedHead = false
  let response: Response | undefined

  function applyEntry({ key, from, row, revises }: PreparedEntry): void {
    const known = placeOfEntry(db, session.id, key)
    if (known !== undefined) {
      if (row && revises && known !== null) {
        const { carried } = reviseMessage(db, known, row, { chunk, key })
        if (!carried) written.set(known, row)
        touch(session, row.time ?? fallbackTime)
      }
      reachedHead ||= known === session.head
      return
    }

    const target = from && locate(db, session, from)
    if (target !== undefined) moveHead(db, session, target)
    else if (from?.at === 'after' && from.parent) countSkipped(db, session.id, GAP_KIND)
    if (row) {
      const time = row.time ?? fallbackTime
      const first = session.head === null
      if (first && (session.titleSource ?? 'prompt') === 'prompt')
        Object.assign(session, { title: null, titleSource: null })
      if (session.titleSource === null) titleBy(session, abridgedMessage(row))

      nextId ??= nextMessageId(db, session.id, time)
      addMessage(db, { id: nextId, session: session.id, parent: session.head }, row, { chunk, key })
      written.set(nextId, row)
      if (
        first
          ? linkToBrief(db, session, abridgedMessage(row))
          : session.restoredHead !== null && endsCopy(abridgedMessage(row))
      ) {
        markCarried(db, session.id)
        written.clear()
      }
      session.head = nextId++
      session.messageCount++
      // Until its first message, a session's times are only those of its file.
      if (first) session.updatedAt = session.startedAt = Math.min(session.startedAt, time)
      touch(session, time)
    }
    rememberEntry(db, session, key)
    reachedHead = true
  }

  function applyStatus(change: StatusChange): void {
    reportStatus(db, session, change)
    // Where hooks have named a process, that tells better: the session may have been resumed on a screen.
    if (change.headless && !processOf(db, session.id))
      reportStatus(db, session, { status: 'stopped', time: change.time })
    const ended = change.status === 'idle' || change.status === 'error'
    if (ended && session.head !== null) response = { time: change.time, head: session.head }
  }

  for (const change of changes) {
    if (change.type === 'entry') applyEntry(change)
    else if (change.type === 'facts') {
      applyFacts(session, { ...change, cwd: change.cwd && followSession(db, session, change.cwd) })
      if (change.importedFrom) linkToSource(db, session, change.importedFrom)
    } else if (change.type === 'status') applyStatus(change)
    else if (change.type === 'unknown') countSkipped(db, session.id, skippedKind(change.kind))
  }
  const reading = changes.findLast((change) => change.type === 'windows')
  if (reading) noteWindows(db, session.agent, reading.windows, reading.time)
  const spent = changes.filter((change) => change.type === 'tokens')
  addTokens(db, session.id, spent)
  updateSession(db, session)
  index([...written])
  return { reachedHead, response }
}

/** An agent that starts from a brief chooses its own session id, so only the first prompt tells where it came from. */
function linkToBrief(db: Database, session: Session, first: Message): boolean {
  const named = briefOrigin(textOf(first))
  const origin = named && sessionById(db, named.sessionId)
  if (!origin || origin.id === session.id) return false
  const { head } = checkpointById(db, named.checkpointId ?? '') ?? origin
  linkCopy(session, origin, head)
  retitle(session, origin.title ?? '', 'prompt')
  return true
}

/** The source may be saved later than its copy. The link has no head, so the copy's own turns stay its conversation. */
function linkToSource(db: Database, session: Session, source: SessionName): void {
  if (!isForgotten(db, source.agent, source.nativeId)) session.restoredFrom ??= idFor(db, source)
}

function touch(session: Session, time: number): void {
  session.updatedAt = Math.max(session.updatedAt, Math.min(time, Date.now()))
}

export function applyFacts(session: Session, facts: Omit<Facts, 'type'>): void {
  const { cwd, model, branch, title, startedAt, parent, forkedFrom } = facts
  if (cwd && cwd !== session.cwd && isAbsolute(cwd)) Object.assign(session, { cwd, project: projectOf(cwd) })
  if (model) session.model = model
  if (branch) session.branch = branch
  if (title) retitle(session, title.text, title.by)
  session.startedAt = Math.min(session.startedAt, plausibleTime(startedAt) ?? session.startedAt)
  if (forkedFrom) session.forkedFrom = forkedFrom
  if (facts.internal) session.parentNativeId ??= INTERNAL
  else if (facts.internal === false && session.parentNativeId === INTERNAL) session.parentNativeId = null
  if (parent && parent.nativeId !== session.nativeId) {
    session.parentNativeId = parent.nativeId
    session.parentCallId = parent.callId ?? session.parentCallId
  }
}
