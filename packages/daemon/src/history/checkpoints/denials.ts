import type { Environment } from '@handshake/core/environment'
import { HandshakeError } from '@handshake/core/errors'
import { deniedRead, guardedFolderOf } from '../../system/git/denied.ts'
import { openRepository } from '../../system/git/repository.ts'
import type { Database } from '../../system/store/database.ts'
import { listSessions } from '../../system/store/session-queries.ts'

const RECENT_SESSIONS = 100
const MOST_TRIED = 10

export interface Denial {
  directory: string
  message: string
  remedy: string
}

/** The directories of recent sessions that the daemon is not allowed to read now, whatever the user's own shell may. */
export async function findDenials(db: Database, env: Environment): Promise<Denial[]> {
  const recent = new Set(listSessions(db, { limit: RECENT_SESSIONS }).flatMap(({ cwd }) => cwd ?? []))
  const doubtful = [...recent].filter((each) => guardedFolderOf(each, env) ?? deniedRead(each, env))
  const tried = doubtful.slice(0, MOST_TRIED).map(async (directory): Promise<Denial[]> => {
    const error: unknown = await openRepository(directory, { env }).catch((error) => error)
    if (!(error instanceof HandshakeError && error.code === 'READ_DENIED')) return []
    return [{ directory, message: error.message, remedy: error.remedy }]
  })
  return (await Promise.all(tried)).flat()
}
