import { existsSync, realpathSync } from 'node:fs'
import { dirname, join, resolve } from 'node:path'
import { type Environment, expandTilde, userHome } from '@handshake/core/environment'
import { unlessMissing } from '@handshake/core/errors'
import { type Action, partsOf } from '../../model/message.ts'
import type { Session } from '../../model/session.ts'
import { holdsRepository, repositoryIn } from '../../system/git/repositories.ts'
import type { Database } from '../../system/store/database.ts'
import { messagesOf } from '../../system/store/messages.ts'
import { subagentsOf } from '../../system/store/sessions.ts'
import { lineageOf } from '../sessions/lineage.ts'
import { heldBy } from './held.ts'
import { writesOf } from './shell-writes.ts'

const SESSIONS_REMEMBERED = 200

/** How far a session, or one of its subagents, has been read. */
interface Cursor {
  after: number
  /** Where its last command left the shell. */
  shell?: string
}

interface Reading {
  repositories: Set<string>
  cursors: Map<string, Cursor>
}

/** The repositories below a real folder that a session or its subagents may have changed, as paths from that folder. */
export type FindTouched = (session: Session, folder: string) => string[]

/** It reads a conversation once, and after that only what is new. */
export function touchedFinder(db: Database, env: Environment): FindTouched {
  const readings = new Map<string, Reading>()

  /** It starts from the snapshots: a restored copy may lack the earlier calls, and a moved folder's name its old path. */
  function readingOf(session: Session): Reading {
    const reading = readings.get(session.id) ?? { repositories: heldBy(db, lineageOf(db, session)), cursors: new Map() }
    readings.delete(session.id)
    readings.set(session.id, reading)
    for (const id of [...readings.keys()].slice(0, -SESSIONS_REMEMBERED)) readings.delete(id)
    return reading
  }

  return (session, folder) => {
    const { repositories, cursors } = readingOf(session)
    // All that the user has lies below the home directory, so there a mention is not enough, and tools' folders stay out.
    const isWary = `${unlessMissing(() => realpathSync(userHome(env)))}/`.startsWith(join(folder, '/'))
    const family = new Map([[session.id, session]])
    for (const member of family.values()) {
      for (const subagent of subagentsOf(db, member)) family.set(subagent.id, subagent)
      const cursor = cursors.get(member.id) ?? { after: 0 }
      cursors.set(member.id, cursor)
      const messages = messagesOf(db, member.id, { after: cursor.after, all: true })
      // The last one is read again next time, because some agents add calls to a message that is already saved.
      cursor.after = messages.at(-2)?.id ?? cursor.after
      const cwd = (member !== session && member.cwd) || folder
      const paths = partsOf(messages, 'tool_call').flatMap(({ action }) =>
        action ? pathsChangedBy(action, { cwd, env, isWary }, cursor) : [],
      )
      for (const path of new Set(paths)) {
        const repository = repositoryIn(folder, path)
        if (repository && !(isWary && /(^|\/)\./.test(repository))) repositories.add(repository)
      }
    }
    return [...repositories].filter((path) => holdsRepository(folder, path))
  }
}

function pathsChangedBy(
  action: Action,
  { cwd, env, isWary }: { cwd: string; env: Environment; isWary: boolean },
  cursor: Cursor,
): string[] {
  const absolute = (path: string): string => resolve(cwd, expandTilde(path, env))
  if (action.kind === 'write' || action.kind === 'edit') return [absolute(action.path)]
  if (action.kind === 'patch') return action.paths.map(absolute)
  if (action.kind !== 'shell') return []

  const from = (start: string): { paths: string[]; end: string } => {
    const { targets, mentioned, end } = writesOf(action.command, start, env)
    return { paths: isWary ? targets : [...targets, ...mentioned], end }
  }
  if (action.directory) return from(absolute(action.directory)).paths
  // Some agents keep one shell, which stays where a `cd` left it. That reading counts as far as the disk bears it out.
  const fresh = from(cwd)
  const kept = cursor.shell && cursor.shell !== cwd ? from(cursor.shell) : undefined
  cursor.shell = kept && existsSync(kept.end) ? kept.end : fresh.end
  return [...fresh.paths, ...(kept?.paths.filter((path) => existsSync(dirname(path))) ?? [])]
}
