import { isHandshakes, isNote } from '../../model/marks.ts'
import type { SavedMessage, Session } from '../../model/session.ts'
import type { Database } from '../../system/store/database.ts'
import { type Bounds, idsIn, liveSpan, type Span, sessionOfMessage, spanUpTo } from '../../system/store/spans.ts'
import { undoOf } from '../../system/store/undos.ts'
import { endOfCopy, startOfClosing } from './copied.ts'
import { lineageOf } from './lineage.ts'
import { threadOf } from './threads.ts'
import { type MessageView, viewMessage } from './view.ts'

/** One session's share of a conversation as a person reads it. */
export interface Share extends Span {
  agent: string
  /** The last message that a restore wrote. */
  copied?: number
  /** The share before it stands in for the turns that were copied. */
  followsOrigin?: boolean
}

/** A session's own messages, as they were saved. */
export function sharesAsSaved({ id, agent }: Session, all?: boolean): Share[] {
  return [{ ...liveSpan(id, all), agent }]
}

/**
 * A conversation with the originals in place of what each restore copied, and Handshake's note at each move. Oldest
 * first. Unlike `conversationOf`, it loads only a few messages to find that.
 */
export function sharesWithOriginals(db: Database, session: Session, all?: boolean): Share[] {
  const lineage = lineageOf(db, session)
  const shares: Share[] = []
  let span = liveSpan(session.id, all)
  for (const [place, { id, agent, restoredHead }] of [...lineage.entries()].reverse()) {
    const origin = lineage[place - 1]
    const copied = endOfCopy(db, id, origin !== undefined)
    // A rewind into the copy abandons turns that the origin still has.
    const isWhole = copied && idsIn(db, { ...span, all: false }, { after: copied - 1, limit: 1 })[0] === copied
    const earlier = isWhole && origin && restoredHead && spanUpTo(db, origin.id, restoredHead)
    if (!earlier) return [{ ...span, agent, copied }, ...shares]
    shares.unshift({ ...span, after: startOfClosing(db, id, copied) - 1, agent, copied, followsOrigin: true })
    span = earlier
  }
  return shares
}

/** Where a session's conversation stands after an undo or a redo that has left the session behind. */
export function afterUndo(db: Database, session: Session): Session {
  const { sessions, newest } = threadOf(db, session)
  const isLeft = sessions.some(({ id, restoredFrom }) => {
    const undo = undoOf(db, id)
    return undo && (undo.redoneAt ? [id] : [undo.undone, undo.replaces, restoredFrom]).includes(session.id)
  })
  return isLeft ? newest : session
}

/** The places of a page's messages. Ids rise within a share, but a clock may have gone back between two. */
export function placesIn(
  db: Database,
  shares: readonly Share[],
  bounds: Bounds & { from?: number },
): { id: number; share: Share }[] {
  const { from, before, limit, backwards } = bounds
  const after = from === undefined ? bounds.after : from - 1
  const cursor = backwards ? before : (from ?? after)
  const holder = cursor && sessionOfMessage(db, cursor)
  const ordered = backwards ? shares.toReversed() : shares
  const start = ordered.findIndex(({ session }) => session === holder)
  const places: { id: number; share: Share }[] = []
  for (const [at, share] of ordered.entries()) {
    if (at < start) continue
    const edge = start >= 0 && at > start ? {} : backwards ? { before } : { after }
    for (const id of idsIn(db, share, { ...edge, limit: limit - places.length, backwards })) places.push({ id, share })
  }
  return places
}

/** A message with the agent that wrote it. A copy knows neither that nor the time of the turns that it was given. */
export function viewInShare(message: SavedMessage, { agent, copied = 0, followsOrigin }: Share): MessageView {
  const view = { ...viewMessage(message), agent }
  if (message.id > copied || isHandshakes(message)) return view
  // Some agents join the note to the prompt before it.
  if (followsOrigin) return { ...view, parts: message.parts.filter((part) => isNote(message, part)) }
  return { ...view, agent: null, createdAt: null }
}
