import { dirname } from 'node:path'
import { codeOf, diskFull, HandshakeError } from '@handshake/core/errors'
import { GarbledValue } from './compression.ts'

/** Where SQLite could not grow the log's index, which is how a full disk shows as the database is opened. */
const NO_ROOM = ['SQLITE_FULL', 'SQLITE_IOERR_SHMSIZE', 'ENOSPC', 'EDQUOT']

export function databaseDamaged(): HandshakeError {
  return new HandshakeError(
    'DATABASE_DAMAGED',
    'The database is damaged. Handshake is setting it aside and recovering what it can.',
    'Run the command again. `handshake doctor` then says what was recovered.',
  )
}

/** That includes stored JSON that does not parse. A request's bad JSON has a code of its own. */
export function mayBeGarbledValue(error: unknown): boolean {
  return error instanceof GarbledValue || (error instanceof SyntaxError && !codeOf(error))
}

export function isNoRoom(error: unknown): boolean {
  return NO_ROOM.includes(codeOf(error) ?? '')
}

/** A damaged file or a full disk as a failure from the catalogue, and anything else as it is. */
export function explained(error: unknown, path: string): unknown {
  if (/^SQLITE_(CORRUPT|NOTADB|IOERR_CORRUPTFS)/.test(codeOf(error) ?? '')) return databaseDamaged()
  return isNoRoom(error) ? diskFull(dirname(path)) : error
}
