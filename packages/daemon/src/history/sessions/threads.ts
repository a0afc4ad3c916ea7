import type { Lane } from '../../model/lane.ts'
import type { Session } from '../../model/session.ts'
import type { Database } from '../../system/store/database.ts'
import { sessionsOfLane } from '../../system/store/lanes.ts'
import { spokenAfter } from '../../system/store/prompts.ts'
import { restoredCopiesOf, wasRestored } from '../../system/store/session-queries.ts'
import { undoOf } from '../../system/store/undos.ts'
import { lineageOf, withDescendants } from './lineage.ts'

/** A session with the copies that carried it on: what the user thinks of as one conversation. */
export interface Thread {
  /** Its first session's. */
  id: string
  /** Where the conversation has got to. */
  newest: Session
  /** The sessions that it went through, ending on the newest. */
  path: Session[]
  /** The path, and the copies that were never used or were undone. Each session is in one thread. */
  sessions: Session[]
}

/** What has become of a session's copies. Any other copy is a fork, and begins a thread of its own. */
interface Copies {
  /** The one that the conversation went on in. */
  next?: Session
  /** Those that were never worked in, or whose turns were undone. */
  unused: Session[]
}

export function threadOf(db: Database, session: Session): Thread {
  if (session.restoredFrom === null && !wasRestored(db, session.id))
    return { id: session.id, newest: session, path: [session], sessions: [session] }
  const lineage = lineageOf(db, session)
  const start = lineage.findLastIndex((each, index) => {
    const origin = lineage[index - 1]
    return !origin || !staysWith(copiesOf(db, origin), each)
  })
  return threadFrom(db, lineage[start] ?? session)
}

/** The session that a lane's name means: its latest, apart from copies that its conversation has left behind. */
export function currentOfLane(db: Database, lane: Lane): Session | undefined {
  return sessionsOfLane(db, lane).find((session) => threadOf(db, session).path.some(({ id }) => id === session.id))
}

function staysWith({ next, unused }: Copies, { id }: Session): boolean {
  return next?.id === id || unused.some((each) => each.id === id)
}

function threadFrom(db: Database, first: Session): Thread {
  const path = [first]
  const sessions = withDescendants([first], (session) => {
    const { next, unused } = copiesOf(db, session)
    if (next && session.id === path.at(-1)?.id && next.id !== first.id) path.push(next)
    return next ? [...unused, next] : unused
  })
  return { id: first.id, newest: path.at(-1) ?? first, path, sessions }
}

/**
 * A copy carries its origin on unless the origin has turns that it lacks. Where several could, the first that was
 * worked in does, or else the newest.
 */
function copiesOf(db: Database, origin: Session): Copies {
  const copies = restoredCopiesOf(db, origin)
    .filter(({ messageCount }) => messageCount > 0)
    .map((session) => {
      const used = wasWorkedIn(db, session)
      return { session, used, standing: standingOf(db, origin, session, used) }
    })
  const standing = copies.filter(({ standing }) => standing === 'current')
  const isUndone = (copy: Session): boolean => standing.some(({ session }) => takesPlaceOf(db, session, copy))
  const current = standing.filter(({ session }) => !isUndone(session))
  const next = current.find(({ used }) => used) ?? current.at(-1)
  const unused = copies.filter(
    (copy) => copy !== next && ((!copy.used && copy.standing !== 'earlier') || isUndone(copy.session)),
  )
  return { next: next?.session, unused: unused.map(({ session }) => session) }
}

/** Whether a copy has all that its origin has, was taken at an earlier moment, or was overtaken afterwards. */
function standingOf(db: Database, origin: Session, copy: Session, used: boolean): 'current' | 'earlier' | 'overtaken' {
  const undo = undoOf(db, copy.id)
  if (undo?.redoneAt) return 'overtaken'
  // Trying the first agent again, only to meet its limit again, does not split a thread.
  const { first, last } = spokenAfter(db, origin.id, copy.restoredHead, used ? 'model' : 'anyone')
  if (first === null || last === null) return 'current'
  // An agent's own import names no place in its source, and keeps the source's times.
  if (copy.restoredHead === null) return last > copy.updatedAt ? 'overtaken' : 'current'
  if (first <= copy.startedAt && !undo) return 'earlier'
  return last > copy.startedAt ? 'overtaken' : 'current'
}

/** Whether one copy is an undo that reached back past another, which has not been worked in since. */
function takesPlaceOf(db: Database, undoing: Session, copy: Session): boolean {
  if (undoOf(db, undoing.id)?.replaces !== copy.id) return false
  return withDescendants([copy], (session) => restoredCopiesOf(db, session)).every(
    ({ id }) => (spokenAfter(db, id, null).last ?? 0) <= undoing.startedAt,
  )
}

export function wasWorkedIn(db: Database, copy: Session): boolean {
  return withDescendants([copy], (session) => restoredCopiesOf(db, session)).some(
    ({ id }) => spokenAfter(db, id, null).last !== null,
  )
}
