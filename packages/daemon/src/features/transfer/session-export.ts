import { createHash } from 'node:crypto'
import { isDeepStrictEqual } from 'node:util'
import { checkpointsAlong, currentHandoff, type HandoffNeeds } from '../../handoff/gather.ts'
import { repositoryBundleOf } from '../../history/imported-projects/repository-bundle.ts'
import { conversationOf } from '../../history/sessions/lineage.ts'
import type { Checkpoint } from '../../model/checkpoint.ts'
import { type ExportRecord, FORMAT, VERSION } from '../../model/export/format.ts'
import { hashOf } from '../../model/hash.ts'
import type { Reporting } from '../../model/progress.ts'
import type { Session } from '../../model/session.ts'
import { blobsOf, type Snapshot } from '../../model/snapshot.ts'
import { knownSecrets } from '../../system/redact/known-secrets.ts'
import { redact } from '../../system/redact/redact.ts'
import { readBlob } from '../../system/store/blobs.ts'
import { snapshotOf } from '../../system/store/checkpoints.ts'
import { importOf } from '../../system/store/imports.ts'
import { readSnapshot } from '../../system/store/snapshots.ts'
import { withKeys } from './keys.ts'
import { digestOf, type Mark, prefixDigests, samplePrefixes, unchangedSince } from './mark.ts'
import { blobRecords, checkpointRecords, factsOf, inheritedCount, messageRecord } from './records.ts'
import { withoutSecretFiles } from './secret-files.ts'

export interface SessionExport {
  /** One JSON line at a time, with its newline. They can be read once. */
  lines: AsyncIterable<Buffer>
  mark: Mark
  report: Report
}

/** `changed` is known at once, and the rest when the lines have been read. */
export interface Report {
  /** False when nothing has happened since the mark, so that the export need not be sent. */
  changed: boolean
  messages: number
  checkpoints: number
  /** Uncommitted paths in the snapshot, or null without one. */
  files: number | null
  /** Secret files that are only named. */
  leftOut: string[]
  /** Replacements, by kind of secret. */
  redacted: Record<string, number>
  bundleBytes: number
  warnings: string[]
}

export interface ExportOptions extends Reporting {
  redact: boolean
  /** The mark of an earlier export of this session. Only what changed since is given. */
  since?: Mark
}

/** A session as it travels: all that another home needs to carry it on. */
export async function exportOf(needs: HandoffNeeds, saved: Session, options: ExportOptions): Promise<SessionExport> {
  const session = options.redact ? withoutCutWord(saved) : saved
  const { db } = needs
  const { since } = options
  const conversation = conversationOf(db, session)
  const keyed = withKeys(conversation)
  const inherited = inheritedCount(db, session, keyed)
  const facts = factsOf(db, session, keyed[inherited - 1]?.key ?? null)
  const checkpoints = checkpointsAlong(db, conversation).filter(({ kind }) => kind !== 'undo')
  const latest = checkpoints.findLast(({ snapshot }) => snapshot)
  const snapshot = snapshotOf(db, latest)
  const digests = prefixDigests(keyed)
  const mark: Mark = {
    prefixes: samplePrefixes(digests),
    facts: digestOf(facts),
    checkpoint: checkpoints.at(-1)?.id ?? null,
    snapshot: latest?.snapshot ?? null,
    commit: snapshot?.head ?? null,
  }
  const changed = !since || !isDeepStrictEqual(mark, since)
  const report: Report = {
    changed,
    messages: 0,
    checkpoints: 0,
    files: null,
    leftOut: [],
    redacted: {},
    bundleBytes: 0,
    warnings: [],
  }
  // A copy is never newer than what it was made from.
  const asOf = importOf(db, session.id)?.asOf ?? Date.now()
  const known = options.redact && changed ? knownSecrets(conversation) : undefined

  function clean<T>(original: T): T {
    if (!options.redact) return original
    const { value, found } = redact(original, known)
    for (const [label, count] of Object.entries(found)) report.redacted[label] = (report.redacted[label] ?? 0) + count
    return value
  }

  async function* records(): AsyncGenerator<ExportRecord> {
    const sent = unchangedSince(since, digests)
    const after = keyed[sent - 1]?.key ?? null
    yield { type: 'session', ...facts, title: clean(facts.title), asOf, after, partial: since !== undefined }
    for (const [index, { key, message }] of keyed.entries()) {
      if (index < sent) continue
      options.progress?.(index, keyed.length)
      report.messages++
      yield messageRecord(key, index < inherited, clean(conversation.unabridge(message)))
    }
    if (!since)
      yield { type: 'handoff', handoff: clean((await currentHandoff(needs, session, { threadOnly: true })).handoff) }

    const unsent = checkpoints.slice(checkpoints.findIndex(({ id }) => id === since?.checkpoint) + 1)
    for (const record of checkpointRecords(db, session, keyed, unsent, latest)) {
      const { title, summary, decisions } = record
      report.checkpoints++
      yield { ...record, ...clean({ title, summary, decisions }) }
    }
    if (latest && snapshot && unsent.includes(latest)) yield* files(latest, snapshot)
    if (!since || since.commit !== mark.commit) yield* commits()
  }

  function* files(at: Checkpoint, whole: Snapshot): Generator<ExportRecord> {
    const travelling = (each: Snapshot): ReturnType<typeof withoutSecretFiles> =>
      options.redact ? withoutSecretFiles(db, each) : { snapshot: each, leftOut: [] }
    const earlier = since?.snapshot ? readSnapshot(db, since.snapshot) : undefined
    const sent = earlier && blobsOf(travelling(earlier).snapshot)
    const { snapshot, leftOut } = travelling(whole)
    Object.assign(report, { files: snapshot.changes.length, leftOut })
    for (const hash of blobsOf(snapshot)) {
      const content = sent?.has(hash) ? undefined : readBlob(db, hash)
      if (content) yield* blobRecords(hash, content)
    }
    yield { type: 'snapshot', checkpoint: at.id, snapshot }
  }

  async function* commits(): AsyncGenerator<ExportRecord> {
    const taken = latest && snapshot && { by: latest.session, snapshot }
    const { origin, bundle } = await repositoryBundleOf(needs, session, taken, (warning) =>
      report.warnings.push(warning),
    )
    if (!origin) return
    if (bundle) yield* blobRecords(hashOf(bundle), bundle)
    report.bundleBytes = bundle?.length ?? 0
    yield { type: 'origin', origin, bundle: bundle ? hashOf(bundle) : null }
  }

  return { lines: sealed(records()), mark, report }
}

/** A long title is cut, and half a secret is not recognised as one. */
function withoutCutWord(session: Session): Session {
  return { ...session, title: session.title?.replace(/\S{8,}…$/, '…') ?? null }
}

/** Puts records between a header and a checksum. */
export async function* sealed(records: AsyncIterable<unknown> | Iterable<unknown>): AsyncGenerator<Buffer> {
  const checksum = createHash('sha256')
  function lineOf(record: unknown): Buffer {
    const line = Buffer.from(`${JSON.stringify(record)}\n`)
    checksum.update(line)
    return line
  }
  yield lineOf({ format: FORMAT, version: VERSION })
  for await (const record of records) yield lineOf(record)
  yield lineOf({ type: 'end', sha256: checksum.copy().digest('hex') })
}
