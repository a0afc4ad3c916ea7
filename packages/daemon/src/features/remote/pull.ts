import { codeOf, messageOf } from '@handshake/core/errors'
import type { FinderNeeds } from '../../history/imported-projects/origin.ts'
import type { Reporting } from '../../model/progress.ts'
import type { Database } from '../../system/store/database.ts'
import { addUnread, clearPulled, pulledHead, recordPull, removeUnread, unreadFiles } from '../../system/store/remote.ts'
import { applyExport } from '../transfer/apply.ts'
import type { StoredFile } from './clone.ts'
import { CONTEXTS_FILE, unpackContexts } from './contexts.ts'
import { configuredRemote, type Link, linkTo, type RemoteNeeds } from './link.ts'

export interface PullReport {
  machines: number
  /** The ids of the sessions that came, or grew. */
  sessions: string[]
  contexts: number
  failures: { machine: string; file: string; message: string }[]
}

interface Incoming {
  revision: string
  file: StoredFile
}

/** Applies what the other machines pushed. A file that fails is tried again by every later pull. */
export async function pull(needs: RemoteNeeds & FinderNeeds & Reporting): Promise<PullReport> {
  const remote = configuredRemote(needs)
  const link = await linkTo(needs, remote.url, '*')
  const others = [...link.machines].filter(([machine]) => machine !== remote.machine)
  const report: PullReport = { machines: others.length, sessions: [], contexts: 0, failures: [] }

  for (const [machine, tip] of others) {
    for await (const { revision, file } of incoming(needs.db, link, machine, tip)) {
      needs.progress?.(report.sessions.length)
      const bytes = link.cipher.decrypt(link.clone.read(file))
      try {
        if (file.name === CONTEXTS_FILE) report.contexts += await unpackContexts(needs, bytes)
        else report.sessions.push(...(await sessionsGrownBy(needs, bytes)))
        removeUnread(needs.db, machine, { revision, name: file.name })
      } catch (error) {
        addUnread(needs.db, machine, { revision, name: file.name })
        report.failures.push({ machine, file: `${revision.slice(0, 8)}:${file.name}`, message: messageOf(error) })
      }
    }
  }
  return { ...report, sessions: [...new Set(report.sessions)] }
}

async function sessionsGrownBy(needs: RemoteNeeds, bytes: AsyncIterable<Buffer>): Promise<string[]> {
  try {
    const { session, added } = await applyExport(needs, bytes)
    return added.messages + added.checkpoints > 0 ? [session.id] : []
  } catch (error) {
    if (codeOf(error) === 'SESSION_REFUSED') return [] // It was forgotten here.
    throw error
  }
}

/** One machine's files that are still to be applied, in order. A commit counts as read once its last file has been. */
async function* incoming(db: Database, { clone }: Link, machine: string, tip: string): AsyncIterable<Incoming> {
  const head = pulledHead(db, machine)
  const history = head === tip ? [tip] : await clone.history(tip)
  const start = head ? history.indexOf(head) + 1 : 0
  // The branch is new, or has been replaced.
  if (start === 0) clearPulled(db, machine)

  for (const { revision, name } of unreadFiles(db, machine)) {
    const file = (await clone.filesOf(revision)).find((each) => each.name === name)
    if (file) yield { revision, file }
  }
  for (const revision of history.slice(start)) {
    for (const file of await clone.filesOf(revision)) yield { revision, file }
    recordPull(db, machine, revision)
  }
}
