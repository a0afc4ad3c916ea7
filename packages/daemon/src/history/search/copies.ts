import type { Message } from '../../model/message.ts'
import { searchable } from '../../model/searchable.ts'
import type { Session } from '../../model/session.ts'
import type { Database } from '../../system/store/database.ts'
import { messagesOf } from '../../system/store/messages.ts'
import { sessionByNativeId } from '../../system/store/sessions.ts'

/** Tells whether a message only repeats one that it was given before, from another fork of the same conversation. */
export function copyDetector(db: Database): (session: Session, message: Message) => boolean {
  const roots = new Map<string, string>()
  function rootFor(session: Session): string {
    const root = roots.get(session.id) ?? rootOf(db, session)
    roots.set(session.id, root)
    return root
  }
  const firstHolders = new Map<string, Session[]>()
  return (session, message) => {
    const key = JSON.stringify([message.role, searchable(message)])
    const holders = firstHolders.get(key) ?? []
    const first = holders.find((holder) => rootFor(holder) === rootFor(session))
    if (!first) firstHolders.set(key, [...holders, session])
    return first !== undefined && first.id !== session.id
  }
}

/** Not every fork names its parent, but those that do not keep its opening message, to the millisecond. */
function rootOf(db: Database, session: Session, visited: readonly string[] = []): string {
  const parent = session.forkedFrom && sessionByNativeId(db, session.agent, session.forkedFrom)
  if (parent && !visited.includes(parent.id)) return rootOf(db, parent, [...visited, session.id])
  const [opening] = messagesOf(db, session.id, { limit: 1, all: true })
  return opening?.time ? JSON.stringify([session.agent, session.project, opening.time, opening.parts]) : session.id
}
