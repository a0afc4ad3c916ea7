import { codeOf, messageOf } from '@handshake/core/errors'
import { hasFiles } from '../../history/checkpoints/latest.ts'
import type { FinderNeeds } from '../../history/imported-projects/origin.ts'
import type { Reporting } from '../../model/progress.ts'
import type { Database } from '../../system/store/database.ts'
import { addUnread, clearPulled, pulledHead, recordPull, removeUnread, unreadFiles } from '../../system/store/remote.ts'
import { stageExport } from '../transfer/apply.ts'
import { ahead } from './ahead.ts'
import type { StoredFile } from './clone.ts'
import { CONTEXTS_FILE, readContexts } from './contexts.ts'
import { configuredRemote, type Link, linkTo, type RemoteNeeds } from './link.ts'
import { NOTES_FILE, receiveNotes, unpackNotes } from './notes.ts'

export interface PullReport {
  machines: number
  /** The ids of the sessions that came, or grew. */
  sessions: string[]
  /** Whether any of them has files to apply. */
  hasFiles: boolean
  notes: number
  contexts: number
  /** Records that were left out of files that are otherwise sound. */
  unreadable: number
  failures: { machine: string; file: string; message: string }[]
}

interface Incoming {
  revision: string
  file: StoredFile
}

/** Applies a file that has been read, and says whether it is waiting for a session. */
type Apply = () => Promise<boolean>

/** Applies what the other machines pushed. A file that fails is tried again by every later pull. */
export async function pull(needs: RemoteNeeds & FinderNeeds & Reporting): Promise<PullReport> {
  const remote = configuredRemote(needs)
  const link = await linkTo(needs, remote.url, '*')
  const others = [...link.machines].filter(([machine]) => machine !== remote.machine)
  const report: PullReport = {
    machines: others.length,
    sessions: [],
    hasFiles: false,
    notes: 0,
    contexts: 0,
    unreadable: 0,
    failures: [],
  }

  const open = ({ file }: Incoming): Promise<Apply> =>
    openFile(needs, file.name, link.cipher.decrypt(file.read()), report)

  /** Says whether the file is waiting for a session, and so stays unread. */
  async function take(machine: string, { revision, file }: Incoming, opening: Promise<Apply>): Promise<boolean> {
    const unread = { revision, name: file.name }
    try {
      const apply = await opening
      const waiting = await apply()
      if (waiting) addUnread(needs.db, machine, unread)
      else removeUnread(needs.db, machine, unread)
      return waiting
    } catch (error) {
      addUnread(needs.db, machine, unread)
      report.failures.push({ machine, file: `${revision.slice(0, 8)}:${file.name}`, message: messageOf(error) })
      return false
    }
  }

  const waiting: [string, Incoming][] = []
  for (const [machine, tip] of others) {
    for await (const files of incoming(needs.db, link, machine, tip)) {
      for await (const [each, opening] of ahead(files, open)) {
        needs.progress?.(report.sessions.length)
        if (await take(machine, each, opening)) waiting.push([machine, each])
      }
    }
  }
  // One machine's notes may be about a session from another.
  if (report.sessions.length > 0) for (const [machine, each] of waiting) await take(machine, each, open(each))
  return { ...report, sessions: [...new Set(report.sessions)] }
}

/** Does what can be done ahead of a file's turn, which changes nothing. */
async function openFile(
  needs: RemoteNeeds & FinderNeeds,
  name: string,
  bytes: AsyncIterable<Buffer>,
  report: PullReport,
): Promise<Apply> {
  if (name === NOTES_FILE || name === CONTEXTS_FILE) {
    return async () => {
      const merged = await (name === NOTES_FILE
        ? unpackNotes(needs, bytes)
        : receiveNotes(needs, await readContexts(bytes)))
      for (const count of ['notes', 'contexts', 'unreadable'] as const) report[count] += merged[count]
      return merged.waiting
    }
  }
  const apply = await stageExport(needs, bytes)
  return async () => {
    try {
      const { session, added, unreadable } = await apply()
      if (added.messages + added.checkpoints > 0) {
        report.sessions.push(session.id)
        report.hasFiles ||= hasFiles(needs.db, session)
      }
      report.unreadable += unreadable
    } catch (error) {
      // It was forgotten here.
      if (codeOf(error) !== 'SESSION_REFUSED') throw error
    }
    return false
  }
}

/** One machine's files that are still to be applied, in order. A commit counts as read once its last file has been. */
async function* incoming(db: Database, { clone }: Link, machine: string, tip: string): AsyncIterable<Incoming[]> {
  const head = pulledHead(db, machine)
  const history = head === tip ? [tip] : await clone.history(tip)
  const start = head ? history.indexOf(head) + 1 : 0
  // The branch is new, or has been replaced.
  if (start === 0) clearPulled(db, machine)

  for (const { revision, name } of unreadFiles(db, machine)) {
    const file = (await clone.filesOf(revision)).find((each) => each.name === name)
    if (file) yield [{ revision, file }]
  }
  for (const revision of history.slice(start)) {
    yield (await clone.filesOf(revision)).map((file) => ({ revision, file }))
    recordPull(db, machine, revision)
  }
}
