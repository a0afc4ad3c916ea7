import { messageOf } from '@handshake/core/errors'
import type { HandoffNeeds } from '../../handoff/gather.ts'
import type { Remark } from '../../history/checkpoints/present.ts'
import type { Reporting } from '../../model/progress.ts'
import type { Database } from '../../system/store/database.ts'
import {
  clearPushed,
  type Pushed,
  type PushedNotes,
  recordPush,
  restamp,
  type Unpushed,
  unpushedSessions,
} from '../../system/store/remote.ts'
import { sessionById } from '../../system/store/sessions.ts'
import { Mark } from '../transfer/mark.ts'
import { leftOutWarning } from '../transfer/records.ts'
import { sealed } from '../transfer/seal.ts'
import { exportOf } from '../transfer/session-export.ts'
import { ahead } from './ahead.ts'
import type { NewFile, Written } from './clone.ts'
import { configuredRemote, ensureSealed, type Link, linkTo, type RemoteNeeds } from './link.ts'
import { NOTES_FILE, packNotes } from './notes.ts'
import { inheritsExcluded, isExcluded } from './withheld.ts'

/** A long push goes as several commits, so that an interruption costs only the last. */
const COMMIT_BYTES = 16 * 1024 * 1024

export type PushNeeds = RemoteNeeds & HandoffNeeds & Reporting

export interface PushReport {
  sessions: number
  notes: number
  contexts: number
  bytes: number
  /** What a pushed session went without. */
  warnings: Remark[]
  failures: Remark[]
}

interface Batch {
  /** One for each session, in order, and then any others. */
  files: NewFile[]
  sessions: Pushed[]
  notes?: PushedNotes
}

interface Packed {
  file: Written
  pushed: Pushed
  warnings: string[]
}

/**
 * Sends what changed. Nothing counts as pushed until the remote has taken it, so a failure at any point leaves
 * nothing to repair. `fresh` replaces this machine's branch with what is saved now.
 */
export async function push(needs: PushNeeds, { fresh = false } = {}): Promise<PushReport> {
  const { db } = needs
  const { url, machine, head } = configuredRemote(needs)
  const link = await linkTo(needs, url, `${machine}*`)
  await ensureSealed(link)

  let tip = fresh ? undefined : link.machines.get(machine)
  const remoteHasIt = tip && head && (tip === head || (await link.clone.history(tip)).includes(head))
  if (!remoteHasIt) clearPushed(db)

  const report: PushReport = { sessions: 0, notes: 0, contexts: 0, bytes: 0, warnings: [], failures: [] }
  async function send(packed: Batch): Promise<void> {
    await link.clone.flush()
    const { files, sessions, notes } = withoutForgotten(db, packed)
    const commit = await link.clone.commit(files, tip)
    await link.transport.push(commit, machine, { replace: fresh && !tip })
    recordPush(db, commit, sessions, notes)
    await link.clone.setBranch(machine, commit)
    tip = commit
    report.sessions += sessions.length
    report.bytes += sizeOf(files)
  }

  let batch: Batch = { files: [], sessions: [] }
  let sending = Promise.resolve()
  const changes = unpushedSessions(db)
  let done = 0
  for await (const [change, packing] of ahead(changes, (change) => packSession(needs, link, change))) {
    needs.progress?.(done++, changes.length)
    try {
      const packed = await packing
      if (!packed) continue
      batch.files.push({ name: String(batch.files.length).padStart(6, '0'), ...packed.file })
      batch.sessions.push(packed.pushed)
      report.warnings.push(...packed.warnings.map((message) => ({ session: change.session, message })))
    } catch (error) {
      report.failures.push({ session: change.session, message: messageOf(error) })
    }
    if (sizeOf(batch.files) < COMMIT_BYTES) continue
    // The next batch is packed while this one is sent. A failure ends the push when it is waited for.
    await sending
    sending = send(batch)
    sending.catch(() => {})
    batch = { files: [], sessions: [] }
  }
  await sending

  const { records, pushed, counts } = await packNotes(needs, configuredRemote(needs).contextMark ?? undefined)
  if (records.length > 0)
    batch.files.push({ name: NOTES_FILE, ...(await link.clone.write(link.cipher.encrypt(sealed([records])))) })
  if (counts.unreadable > 0) report.warnings.push({ session: NOTES_FILE, message: leftOutWarning(counts.unreadable) })
  if (batch.files.length > 0 || (fresh && !tip)) await send({ ...batch, notes: pushed })
  return { ...report, notes: counts.notes, contexts: counts.contexts }
}

/** Nothing if the session has nothing to send. */
async function packSession(
  needs: HandoffNeeds,
  { clone, cipher }: Link,
  change: Unpushed,
): Promise<Packed | undefined> {
  const session = sessionById(needs.db, change.session)
  if (!session || isExcluded(needs, session)) return undefined
  const since = change.mark === null ? undefined : Mark.parse(JSON.parse(change.mark))
  const exported = await exportOf(needs, session, {
    redact: needs.config().remote.redact,
    since,
    forSync: true,
    withoutInherited: inheritsExcluded(needs, session),
  })
  if (!exported.report.changed) {
    restamp(needs.db, change)
    return undefined
  }
  const file = await clone.write(cipher.encrypt(exported.lines))
  return { file, pushed: { ...change, mark: JSON.stringify(exported.mark) }, warnings: exported.report.warnings }
}

/** A session may have been forgotten since it was packed, or while it was. */
function withoutForgotten(db: Database, batch: Batch): Batch {
  const gone = batch.sessions.map(({ session }) => !sessionById(db, session))
  const isKept = (_: unknown, index: number): boolean => !gone[index]
  return { ...batch, files: batch.files.filter(isKept), sessions: batch.sessions.filter(isKept) }
}

function sizeOf(files: Batch['files']): number {
  return files.reduce((sum, { bytes }) => sum + bytes, 0)
}
