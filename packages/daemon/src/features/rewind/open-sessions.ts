import { realpathSync } from 'node:fs'
import { unlessMissing } from '@handshake/core/errors'
import type { Session } from '../../model/session.ts'
import { worktreeRoot } from '../../system/git/project.ts'
import type { Database } from '../../system/store/database.ts'
import { liveSessions } from '../../system/store/session-queries.ts'

/** The sessions in a worktree that have not been seen to end. */
export function sessionsOpenIn(db: Database, root: string): Session[] {
  return liveSessions(db, 0).filter(
    ({ cwd }) => cwd && worktreeRoot(unlessMissing(() => realpathSync(cwd)) ?? cwd) === root,
  )
}
