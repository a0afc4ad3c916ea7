import type { Position } from '../../model/change.ts'
import type { Session } from '../../model/session.ts'
import type { Database } from './database.ts'

/** A message's id, or null for the place before the first message. */
export type Place = number | null

/** The head that an entry left, or nothing if it has not been applied. */
export function placeOfEntry(db: Database, session: string, key: string): Place | undefined {
  return db.value('SELECT message FROM entries WHERE session = ? AND key = ?', session, key)
}

export function rememberEntry(db: Database, session: Session, key: string): void {
  db.run('INSERT INTO entries (session, key, message) VALUES (?, ?, ?)', session.id, key, session.head)
}

function linksOf(db: Database, id: number): { parent: Place; live: number } | undefined {
  return db.get('SELECT parent, live FROM messages WHERE id = ?', id)
}

/** Where a position lies, or nothing if it names no known place. */
export function locate(db: Database, session: Session, position: Position): Place | undefined {
  if (position.at === 'start') return null
  if (position.at === 'prompts-back') return beforePrompt(db, session.id, position.count)

  const place = placeOfEntry(db, session.id, position.key)
  if (position.at === 'after') return place
  const links = place ? linksOf(db, place) : undefined
  if (position.at === 'before') return links?.parent
  return links && !links.live ? place : undefined
}

function beforePrompt(db: Database, session: string, count: number): Place | undefined {
  const prompts = db.column<Place>(
    `SELECT parent FROM messages WHERE session = ? AND live = 1 AND role = 'user' ORDER BY id DESC LIMIT ?`,
    session,
    Math.max(0, Math.floor(count)),
  )
  return prompts.at(-1)
}

/** Makes the path to `target` the live branch. It costs as much as the two branches differ. The caller saves the session. */
export function moveHead(db: Database, session: Session, target: Place): void {
  if (target === session.head) return
  const revived: number[] = []
  let fork = target
  while (fork !== null) {
    const links = linksOf(db, fork)
    if (!links || links.live) break
    revived.push(fork)
    fork = links.parent
  }
  const abandoned = db.run(
    'UPDATE messages SET live = 0 WHERE session = ? AND id > ? AND live = 1',
    session.id,
    fork ?? 0,
  )
  for (const id of revived) db.run('UPDATE messages SET live = 1 WHERE id = ?', id)
  session.head = target
  session.messageCount += revived.length - abandoned.changes
}
