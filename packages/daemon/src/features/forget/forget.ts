import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { HandshakeError, messageOf } from '@handshake/core/errors'
import { namesIn } from '@handshake/core/files'
import { whileBusy } from '@handshake/core/holder'
import type { Home } from '@handshake/core/home'
import { deleteHandoffFile } from '../../handoff/topics/memory-files.ts'
import { lineageOf, withDescendants } from '../../history/sessions/lineage.ts'
import { threadOf } from '../../history/sessions/threads.ts'
import type { Session } from '../../model/session.ts'
import type { Topic } from '../../model/topic.ts'
import { checkpointsOf } from '../../system/store/checkpoints.ts'
import { type Database, WAIT_FOR_OTHERS, waitingUpTo } from '../../system/store/database.ts'
import { deleteUnusedFolders } from '../../system/store/folders.ts'
import { awaitsErasing, deleteSession, eraseDeleted } from '../../system/store/forgotten.ts'
import { laneOf } from '../../system/store/lanes.ts'
import { recoveriesIn } from '../../system/store/recovery-reports.ts'
import { restoredCopiesOf } from '../../system/store/session-queries.ts'
import { subagentsOf } from '../../system/store/sessions.ts'
import { progressOf } from '../../system/store/sources.ts'
import { topicsOfSession } from '../../system/store/topics.ts'
import { collectUnused } from '../../system/store/unused.ts'
import { journalFileName } from '../lanes/journal-archive.ts'
import { type ContextNotes, contextNotesOf, eraseContextNotes } from './context-notes.ts'
import { keepSpareList } from './spare-list.ts'

export interface ForgetNeeds {
  db: Database
  home: Home
}

/** What forgetting a session takes, and what it leaves. */
export interface Extent {
  session: Session
  subagents: Session[]
  checkpoints: number
  /** Paths. */
  briefs: string[]
  /** Its topic handoffs. Their memory files go with them. */
  topics: Topic[]
  /** What it saved in projects' contexts and ledgers. */
  contextNotes: ContextNotes
  /** Where the agent keeps its own record, which stays. */
  transcript: string | null
  /** Sessions that were restored from it, directly or not, and keep what they were given. */
  copies: Session[]
  /** The sessions of its thread that came before it, and stay. */
  earlier: Session[]
  /** The folders of damaged databases that were set aside while it existed, which may still hold its text. */
  setAside: string[]
}

export function extentsOf(needs: ForgetNeeds, sessions: Session[]): Extent[] {
  const going = new Set(sessions.map(({ id }) => id))
  return sessions.map((session) => extentOf(needs, session, ({ id }) => !going.has(id)))
}

function extentOf({ db, home }: ForgetNeeds, session: Session, stays: (session: Session) => boolean): Extent {
  const family = withDescendants([session], (each) => subagentsOf(db, each))
  const saved = namesIn(home.handoffs)
  const lane = laneOf(db, session.id)
  const isOwn = (name: string): boolean => name.endsWith('.md') && family.some(({ id }) => name.startsWith(`${id}-`))
  const thread = new Set(threadOf(db, session).sessions.map(({ id }) => id))
  return {
    session,
    subagents: family.slice(1),
    checkpoints: family.reduce((sum, { id }) => sum + checkpointsOf(db, id).length, 0),
    briefs: saved
      .filter((name) => isOwn(name) || (lane && name === journalFileName(lane)))
      .map((name) => join(home.handoffs, name)),
    topics: family.flatMap(({ id }) => topicsOfSession(db, id)),
    contextNotes: contextNotesOf(db, family),
    transcript: progressOf(db, session.agent, session.nativeId)?.source.path ?? null,
    copies: withDescendants(family, (each) => restoredCopiesOf(db, each))
      .slice(family.length)
      .filter(stays),
    earlier: lineageOf(db, session).filter((each) => thread.has(each.id) && stays(each)),
    setAside: recoveriesIn(home).flatMap(({ folder, time }) => (Date.parse(time) >= session.startedAt ? folder : [])),
  }
}

export async function forgetSessions(needs: ForgetNeeds, sessions: Session[]): Promise<Extent[]> {
  const { db } = needs
  const extents = await db.lock.exclusive(() => {
    const extents = extentsOf(needs, sessions)
    for (const { briefs, topics } of extents) {
      for (const path of briefs) rmSync(path, { force: true })
      // A file that stayed would be read back as a handoff written by hand.
      for (const topic of topics) if (topic.file) deleteHandoffFile(topic.file, topic)
    }
    db.transaction(() => {
      for (const { contextNotes } of extents) eraseContextNotes(db, contextNotes)
      for (const each of extents.flatMap(({ session, subagents }) => [session, ...subagents])) deleteSession(db, each)
      deleteUnusedFolders(db)
    })
    return extents
  })
  await finishForgetting(needs)
  return extents
}

/** Erases what forgotten sessions have left in the file. The daemon also does this as it starts, in case it was cut short. */
export async function finishForgetting({ db, home }: ForgetNeeds): Promise<void> {
  keepSpareList(db, home)
  if (!awaitsErasing(db)) return
  let cause = 'another program is reading it'
  try {
    await collectUnused(db)
    const erase = (): Promise<boolean> => waitingUpTo(db, WAIT_FOR_OTHERS, () => eraseDeleted(db))
    if (await db.lock.exclusive(() => whileBusy(home, erase))) return
  } catch (error) {
    cause = messageOf(error)
  }
  throw new HandshakeError(
    'ERASE_FAILED',
    `The session is forgotten, but traces of it remain in the database file: ${cause}.`,
    'Mend that, then run `handshake daemon stop` and `handshake daemon start` to erase them.',
  )
}
