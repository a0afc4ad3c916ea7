import { HandshakeError } from '@handshake/core/errors'
import type { Session, SessionName } from '../../model/session.ts'
import { type Database, vacuum } from './database.ts'
import { compactIndex, indexSession, unindexSession } from './search-index.ts'
import { restoredCopiesOf } from './session-queries.ts'
import { deleteTokens } from './tokens.ts'

export function isForgotten(db: Database, agent: string, nativeId: string): boolean {
  return db.get('SELECT 1 FROM forgotten WHERE agent = ? AND native_id = ?', agent, nativeId) !== undefined
}

export function hasForgottenWithPrefix(db: Database, agent: string, prefix: string): boolean {
  const sql = 'SELECT 1 FROM forgotten WHERE agent = :agent AND native_id BETWEEN :prefix AND :prefix || char(0x10FFFF)'
  return db.get(sql, { agent, prefix }) !== undefined
}

/** For work that has waited since its session was looked up. */
export function refuseIfForgotten(db: Database, id: string): void {
  if (db.get('SELECT 1 FROM sessions WHERE id = ?', id)) return
  throw new HandshakeError(
    'SESSION_NOT_FOUND',
    `Session ${id} has been forgotten.`,
    'Choose another from `handshake list`.',
  )
}

export function forgottenSessions(db: Database): SessionName[] {
  return db.all('SELECT agent, native_id AS nativeId FROM forgotten')
}

/** For a session of which nothing was ever stored. */
export function markForgotten(db: Database, agent: string, nativeId: string): void {
  db.run('INSERT OR IGNORE INTO forgotten (agent, native_id, erased) VALUES (?, ?, 1)', agent, nativeId)
}

/** Deletes a session with all its rows, and makes its restored copies stand alone. Call it inside a transaction. */
export function deleteSession(db: Database, session: Session): void {
  for (const copy of restoredCopiesOf(db, session)) {
    db.run('UPDATE sessions SET restored_from = NULL, restored_head = NULL WHERE id = ?', copy.id)
    db.run('UPDATE messages SET carried = 0 WHERE session = ? AND carried = 1', copy.id)
    indexSession(db, copy.id)
  }
  unindexSession(db, session.id)
  deleteTokens(db, session.id)
  db.run('DELETE FROM sessions WHERE id = ?', session.id)
  // Only a cache, but it may name the session's remotes.
  db.run('DELETE FROM identities')
  db.run(
    'INSERT OR REPLACE INTO forgotten (agent, native_id, erased) VALUES (?, ?, 0)',
    session.agent,
    session.nativeId,
  )
}

export function awaitsErasing(db: Database): boolean {
  return db.get('SELECT 1 FROM forgotten WHERE erased = 0') !== undefined
}

/**
 * Rewrites the index and the file from what is left. `secure_delete` would not do: when SQLite moves rows between pages
 * it leaves their old bytes in the gaps of pages that are still in use. Says whether the log could be emptied too,
 * which another program's open read prevents.
 */
export function eraseDeleted(db: Database): boolean {
  compactIndex(db)
  vacuum(db)
  if (db.get<{ busy: number }>('PRAGMA wal_checkpoint(TRUNCATE)')?.busy) return false
  db.run('UPDATE forgotten SET erased = 1 WHERE erased = 0')
  return true
}
