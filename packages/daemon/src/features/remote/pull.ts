import { codeOf, messageOf } from '@handshake/core/errors'
import { hasFiles } from '../../history/checkpoints/latest.ts'
import type { FinderNeeds } from '../../history/imported-projects/origin.ts'
import type { Reporting } from '../../model/progress.ts'
import type { Database } from '../../system/store/database.ts'
import { addUnread, clearPulled, pulledHead, recordPull, removeUnread, unreadFiles } from '../../system/store/remote.ts'
import { type Applied, applyExport, applyTogether, type Staged, stageExport } from '../transfer/apply.ts'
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

/** Sessions share a transaction, which is cheaper, up to so many or so many encrypted bytes. */
const GROUP = { files: 8, bytes: 512 * 1024 }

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

  const waiting: [string, Incoming][] = []

  /** Applies one file, and says whether it is waiting for a session. Then it stays unread, as when it fails. */
  async function take(machine: string, { revision, file }: Incoming): Promise<boolean> {
    const unread = { revision, name: file.name }
    try {
      const isWaiting = await applyFile(needs, file.name, link.cipher.decrypt(file.read()), report)
      if (isWaiting) addUnread(needs.db, machine, unread)
      else removeUnread(needs.db, machine, unread)
      return isWaiting
    } catch (error) {
      addUnread(needs.db, machine, unread)
      report.failures.push({ machine, file: `${revision.slice(0, 8)}:${file.name}`, message: messageOf(error) })
      return false
    }
  }

  /** Does what can be done ahead of a group's turn, which changes nothing. Notes have nothing of the kind. */
  async function stage(group: Incoming[]): Promise<Staged[]> {
    const sessions = group.filter(({ file }) => !isNotes(file.name))
    const read = await Promise.allSettled(
      sessions.map(({ file }) => stageExport(needs, link.cipher.decrypt(file.read()))),
    )
    return read.flatMap((each) => (each.status === 'fulfilled' ? each.value : []))
  }

  /** A group that cannot be applied as one is read again a file at a time, which tells what is wrong with each. */
  async function takeGroup(machine: string, group: Incoming[], staged: Staged[]): Promise<void> {
    const applied = staged.length === group.length && (await applyTogether(needs, staged).catch(() => undefined))
    for (const { stage } of staged) stage.close()
    for (const each of applied || []) count(needs.db, report, each)
    for (const each of group) {
      if (applied) removeUnread(needs.db, machine, { revision: each.revision, name: each.file.name })
      else if (await take(machine, each)) waiting.push([machine, each])
    }
  }

  for (const [machine, tip] of others) {
    for await (const files of incoming(needs.db, link, machine, tip)) {
      for await (const [group, staging] of ahead(groupsOf(files), stage)) {
        needs.progress?.(report.sessions.length)
        await takeGroup(machine, group, await staging)
      }
    }
  }
  // One machine's notes may be about a session from another.
  if (report.sessions.length > 0) for (const [machine, each] of waiting) await take(machine, each)
  return { ...report, sessions: [...new Set(report.sessions)] }
}

function isNotes(name: string): boolean {
  return name === NOTES_FILE || name === CONTEXTS_FILE
}

function groupsOf(files: readonly Incoming[]): Incoming[][] {
  const groups: Incoming[][] = []
  for (const each of files) {
    const last = groups.at(-1) ?? []
    const bytes = last.reduce((sum, { file }) => sum + file.bytes, each.file.bytes)
    if (last.length > 0 && last.length < GROUP.files && bytes <= GROUP.bytes && !isNotes(each.file.name))
      last.push(each)
    else groups.push([each])
  }
  return groups
}

/** Says whether the file is waiting for a session. */
async function applyFile(
  needs: RemoteNeeds & FinderNeeds,
  name: string,
  bytes: AsyncIterable<Buffer>,
  report: PullReport,
): Promise<boolean> {
  if (isNotes(name)) {
    const merged = await (name === NOTES_FILE
      ? unpackNotes(needs, bytes)
      : receiveNotes(needs, await readContexts(bytes)))
    for (const count of ['notes', 'contexts', 'unreadable'] as const) report[count] += merged[count]
    return merged.waiting
  }
  try {
    count(needs.db, report, await applyExport(needs, bytes))
  } catch (error) {
    // It was forgotten here.
    if (codeOf(error) !== 'SESSION_REFUSED') throw error
  }
  return false
}

function count(db: Database, report: PullReport, { session, added, unreadable }: Applied): void {
  if (added.messages + added.checkpoints > 0) {
    report.sessions.push(session.id)
    report.hasFiles ||= hasFiles(db, session)
  }
  report.unreadable += unreadable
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
