import { realpathSync } from 'node:fs'
import { unlessMissing } from '@handshake/core/errors'
import type { Session } from '../../model/session.ts'
import { worktreeRoot } from '../../system/git/project.ts'
import type { Database } from '../../system/store/database.ts'
import { liveSessions } from '../../system/store/session-queries.ts'

/**
 * The sessions in a worktree that have not been seen to end. In a folder of repositories, they are its own and those of
 * the repositories that some paths lead into.
 */
export function sessionsOpenIn(db: Database, root: string, paths: readonly { path: string }[]): Session[] {
  return liveSessions(db, 0).filter(({ cwd }) => {
    if (!cwd) return false
    const real = unlessMissing(() => realpathSync(cwd)) ?? cwd
    const tree = worktreeRoot(real)
    if ((tree ?? real) === root) return true
    return tree?.startsWith(`${root}/`) && paths.some(({ path }) => `${root}/${path}/`.startsWith(`${tree}/`))
  })
}
