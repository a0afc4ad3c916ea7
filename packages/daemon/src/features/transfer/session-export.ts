import { createHash } from 'node:crypto'
import { hostname } from 'node:os'
import { isDeepStrictEqual } from 'node:util'
import { checkpointsAlong, currentHandoff, type HandoffNeeds } from '../../handoff/gather.ts'
import { repositoryBundleOf } from '../../history/imported-projects/repository-bundle.ts'
import { type Conversation, conversationOf } from '../../history/sessions/lineage.ts'
import type { Checkpoint } from '../../model/checkpoint.ts'
import { ExportRecord, FORMAT, VERSION } from '../../model/export/format.ts'
import { hashOf } from '../../model/hash.ts'
import type { Reporting } from '../../model/progress.ts'
import type { Session } from '../../model/session.ts'
import { blobsOf, type Snapshot } from '../../model/snapshot.ts'
import { knownSecrets } from '../../system/redact/known-secrets.ts'
import { redactorFor } from '../../system/redact/redact.ts'
import { basesOf } from '../../system/store/bases.ts'
import { readBlob } from '../../system/store/blobs.ts'
import { snapshotOf } from '../../system/store/checkpoints.ts'
import type { Database } from '../../system/store/database.ts'
import { importOf } from '../../system/store/imports.ts'
import { readSnapshot } from '../../system/store/snapshots.ts'
import { notesOfSession, projectRecords, redactNotes } from './collect-notes.ts'
import { withKeys } from './keys.ts'
import { digestOf, type Mark, prefixDigests, samplePrefixes, unchangedSince } from './mark.ts'
import { blobRecords, checkpointRecords, factsOf, inheritedCount, leftOutWarning, messageRecord } from './records.ts'
import { withoutExcludedFiles, withoutSecretFiles } from './secret-files.ts'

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
  /** A push sends the notes of all sessions together, and no handoff, which is only for people. */
  forSync?: boolean
  /** A copy goes as a conversation of its own, with nothing that was said before it. */
  withoutInherited?: boolean
}

/** A session as it travels: all that another home needs to carry it on. */
export async function exportOf(needs: HandoffNeeds, saved: Session, options: ExportOptions): Promise<SessionExport> {
  const { db } = needs
  const { since } = options
  const { session, conversation } = partToSend(db, saved, options)
  const keyed = withKeys(conversation)
  const inherited = options.withoutInherited ? 0 : inheritedCount(db, session, keyed)
  const facts = factsOf(db, session, keyed[inherited - 1]?.key ?? null)
  const checkpoints = checkpointsAlong(db, conversation).filter(({ kind }) => kind !== 'undo')
  const last = checkpoints.findLast(({ snapshot }) => snapshot)
  const tree = snapshotOf(db, last)
  const staying = tree?.repositories?.map(({ path }) => path).join(', ')
  const [latest, snapshot] = staying ? [] : [last, tree]
  const digests = prefixDigests(keyed)
  const mark: Mark = {
    prefixes: samplePrefixes(digests),
    facts: digestOf(facts),
    checkpoint: checkpoints.at(-1)?.id ?? null,
    snapshot: latest?.snapshot ?? null,
    commit: snapshot?.head ?? null,
  }
  const changed = (!options.forSync || keyed.length > 0) && !isDeepStrictEqual(mark, since)
  const report: Report = {
    changed,
    messages: 0,
    checkpoints: 0,
    files: null,
    leftOut: [],
    redacted: {},
    bundleBytes: 0,
    warnings:
      staying && changed
        ? [
            `The commits and files of ${staying} do not travel: the session ran in a folder of repositories. Move them with git.`,
          ]
        : [],
  }
  // A copy is never newer than what it was made from.
  const asOf = importOf(db, session.id)?.asOf ?? Date.now()
  const known =
    options.redact && changed
      ? knownSecrets(options.withoutInherited ? conversationOf(db, saved) : conversation)
      : undefined
  const redact = redactorFor(known)

  let refused = 0

  function clean<T>(original: T): T {
    return options.redact ? counted(redact(original)) : original
  }

  function counted<T>({ value, found }: { value: T; found: Record<string, number> }): T {
    for (const [label, count] of Object.entries(found)) report.redacted[label] = (report.redacted[label] ?? 0) + count
    return value
  }

  async function* records(): AsyncGenerator<ExportRecord> {
    const sent = unchangedSince(since, digests)
    const after = keyed[sent - 1]?.key ?? null
    const machine = session.machine ?? hostname()
    yield { type: 'session', ...facts, machine, title: clean(facts.title), asOf, after, partial: since !== undefined }
    for (const [index, { key, message }] of keyed.entries()) {
      if (index < sent) continue
      options.progress?.(index, keyed.length)
      report.messages++
      const whole = clean(conversation.unabridge(message))
      const record = messageRecord(key, index < inherited, whole)
      if (record.parts.length < whole.parts.length) refused++
      yield record
    }
    if (!since && !options.forSync)
      yield { type: 'handoff', handoff: clean((await currentHandoff(needs, session, { threadOnly: true })).handoff) }

    const unsent = checkpoints.slice(checkpoints.findIndex(({ id }) => id === since?.checkpoint) + 1)
    for (const record of checkpointRecords(db, session, keyed, unsent, latest)) {
      const { title, summary, decisions } = record
      report.checkpoints++
      yield { ...record, ...clean({ title, summary, decisions }) }
    }
    if (latest && snapshot && unsent.includes(latest)) yield* files(latest, snapshot)
    if (!since || since.commit !== mark.commit) yield* commits()
    if (!options.forSync) yield* notes()
  }

  async function* notes(): AsyncGenerator<ExportRecord> {
    const own = notesOfSession(db, session)
    yield* await projectRecords(needs, own)
    yield* options.redact ? counted(redactNotes(own, known)) : own
  }

  /** One that an import would refuse stays behind. Those that are made to fit are not checked twice. */
  async function* acceptable(all: AsyncIterable<ExportRecord>): AsyncGenerator<ExportRecord> {
    for await (const record of all) {
      if (['session', 'message', 'blob'].includes(record.type) || ExportRecord.safeParse(record).success) yield record
      else refused++
    }
    if (refused > 0) report.warnings.push(leftOutWarning(refused))
  }

  function* files(at: Checkpoint, whole: Snapshot): Generator<ExportRecord> {
    function travelling(each: Snapshot): ReturnType<typeof withoutSecretFiles> {
      const allowed = options.forSync ? withoutExcludedFiles(needs.exclusion, each) : each
      return options.redact ? withoutSecretFiles(db, allowed) : { snapshot: allowed, leftOut: [] }
    }
    const earlier = since?.snapshot ? readSnapshot(db, since.snapshot) : undefined
    const sent = earlier && blobsOf(travelling(earlier).snapshot)
    const { snapshot, leftOut } = travelling(whole)
    Object.assign(report, { files: snapshot.changes.length, leftOut })
    for (const hash of blobsOf(snapshot)) {
      const content = sent?.has(hash) ? undefined : readBlob(db, hash)
      if (content) yield* blobRecords(hash, content)
    }
    yield { type: 'snapshot', checkpoint: at.id, snapshot, bases: basesOf(db, at) }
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

  return { lines: sealed(acceptable(records())), mark, report }
}

function partToSend(
  db: Database,
  saved: Session,
  options: ExportOptions,
): { session: Session; conversation: Conversation } {
  const session = options.redact ? withoutCutWord(saved) : saved
  const whole = conversationOf(db, session)
  if (!options.withoutInherited) return { session, conversation: whole }
  const messages = whole.messages.slice(inheritedCount(db, session, withKeys(whole)))
  return {
    session: { ...session, restoredFrom: null, title: null, titleSource: null },
    conversation: { ...whole, messages, legs: whole.legs.slice(-1) },
  }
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
