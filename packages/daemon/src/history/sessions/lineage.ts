import { withoutMarks } from '../../model/marks.ts'
import type { SavedMessage, Session, Unabridge } from '../../model/session.ts'
import type { Database } from '../../system/store/database.ts'
import { lastCarried, messagesOf } from '../../system/store/messages.ts'
import { type FoundOrigin, keptOrigin } from '../../system/store/origins.ts'
import { sessionById } from '../../system/store/sessions.ts'
import { unabridger } from '../../system/store/whole-messages.ts'

/** A session with those that it was restored from. */
export interface Ancestry {
  session: Session
  /** Oldest first, and ending on the session itself. */
  lineage: Session[]
  /** By session id. Only a session from another machine has one. */
  origins: ReadonlyMap<string, FoundOrigin | undefined>
}

/** One session's share of a conversation that has moved between agents. */
export interface Leg {
  session: Session
  head: number | null
}

export interface Conversation {
  /** Oldest first. */
  legs: Leg[]
  /** Abridged. */
  messages: readonly SavedMessage[]
  unabridge: Unabridge
}

export function ancestryOf(db: Database, session: Session): Ancestry {
  const lineage = lineageOf(db, session)
  return { session, lineage, origins: new Map(lineage.map(({ id }) => [id, keptOrigin(db, id)])) }
}

/** The sessions that a session was restored from, oldest first, and then itself. */
export function lineageOf(db: Database, session: Session): Session[] {
  const lineage = [session]
  for (let origin = originOf(db, session); origin; origin = originOf(db, origin)) {
    const { id } = origin
    if (lineage.some((each) => each.id === id)) break
    lineage.unshift(origin)
  }
  return lineage
}

/** Some sessions and all that descend from them, each once. Links come from transcripts, so they may form a cycle. */
export function withDescendants(roots: Session[], childrenOf: (session: Session) => Session[]): Session[] {
  const found = new Map(roots.map((root) => [root.id, root]))
  for (const session of found.values()) for (const child of childrenOf(session)) found.set(child.id, child)
  return [...found.values()]
}

function originOf(db: Database, { restoredFrom }: Session): Session | undefined {
  return restoredFrom === null ? undefined : sessionById(db, restoredFrom)
}

/**
 * Everything that led up to a place in a session. Where a restore wrote a copy of earlier turns, the originals stand in
 * for it. So however often a conversation moves, it is never a copy of a copy, and Handshake's notes never pile up.
 */
export function conversationOf(
  db: Database,
  session: Session,
  head = session.head,
  lineage = lineageOf(db, session),
): Conversation {
  const legs: Leg[] = []
  const readers: { own: ReadonlySet<SavedMessage>; unabridge: Unabridge }[] = []
  let messages: SavedMessage[] = []
  let end = head

  for (const each of lineage.toReversed()) {
    const hasOrigin = each !== lineage[0]
    const [branch, lastCopied] = db.reading(
      () => [branchOf(db, each, end), hasOrigin && lastCarried(db, each.id)] as const,
    )
    const copied = branch.filter(({ carried }) => carried)
    // A rewind into the copy abandons turns that the origin still has.
    const originServes = hasOrigin && copied.at(-1)?.id === lastCopied
    const own = withoutMarks(originServes ? branch.slice(copied.length) : branch)
    readers.push({ own: new Set(own), unabridge: unabridger(db, each.id) })
    messages = own.concat(messages)
    legs.unshift({ session: each, head: end })
    if (!originServes) break
    end = each.restoredHead
  }
  return {
    legs,
    messages,
    unabridge: (message) => readers.find(({ own }) => own.has(message))?.unabridge(message) ?? message,
  }
}

function branchOf(db: Database, session: Session, head: number | null): SavedMessage[] {
  if (head === session.head) return messagesOf(db, session.id)
  const branch: SavedMessage[] = []
  let wanted = head
  for (const message of messagesOf(db, session.id, { all: true }).reverse()) {
    if (message.id !== wanted) continue
    branch.push(message)
    wanted = message.parent
  }
  return branch.reverse()
}
