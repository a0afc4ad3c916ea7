import type { SessionName } from '../../model/session.ts'
import type { Database } from './database.ts'

export interface StoredHint {
  id: number
  isLasting: number
  text: string
}

const SESSION = 'SELECT id FROM sessions WHERE agent = :agent AND native_id = :nativeId'

/** The lasting ones first, and those in the order in which they came. */
export function hintsOf(db: Database, { agent, nativeId }: SessionName): StoredHint[] {
  return db.all(
    `SELECT id, lasting AS isLasting, text FROM pending_hints WHERE session IN (${SESSION}) ORDER BY lasting DESC, id`,
    { agent, nativeId },
  )
}

/** Does nothing for a session that has been forgotten meanwhile. */
export function addHint(db: Database, { agent, nativeId }: SessionName, text: string, isLasting: boolean): void {
  db.run(`INSERT INTO pending_hints (session, lasting, text) SELECT id, :lasting, :text FROM (${SESSION})`, {
    agent,
    nativeId,
    text,
    lasting: Number(isLasting),
  })
}

export function deleteHint(db: Database, id: number): void {
  db.run('DELETE FROM pending_hints WHERE id = ?', id)
}
