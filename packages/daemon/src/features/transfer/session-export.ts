import { hostname } from 'node:os'
import { isDeepStrictEqual } from 'node:util'
import { checkpointsAlong, currentHandoff, type HandoffNeeds } from '../../handoff/gather.ts'
import { repositoryBundleOf } from '../../history/imported-projects/repository-bundle.ts'
import { type Conversation, conversationOf } from '../../history/sessions/lineage.ts'
import type { Checkpoint } from '../../model/checkpoint.ts'
import { ExportRecord } from '../../model/export/format.ts'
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
import {
  blobRecords,
  checkpointRecords,
  factsOf,
  inheritedCount,
  leftOutWarning,
  messageRecord,
  originRecords,
} from './records.ts'
import { sealed } from './seal.ts'
import { withoutExcludedFiles, withoutSecretFiles } from './secret-files.ts'

export interface SessionExport {
  /** JSON lines, many at a time. They can be read once. */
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

  async function* runs(): AsyncGenerator<Iterable<ExportRecord>> {
    yield said()
    if (!since && !options.forSync) {
      const { handoff } = await currentHandoff(needs, session, { threadOnly: true })
      yield acceptable([{ type: 'handoff', handoff: clean(handoff) }])
    }
    yield acceptable(checkpointed())
    if (!since || since.commit !== mark.commit) yield acceptable(await commits())
    if (!options.forSync) yield acceptable(await notes())
    if (refused > 0) report.warnings.push(leftOutWarning(refused))
  }

  /** These are made to fit an import. */
  function* said(): Generator<ExportRecord> {
    const sent = unchangedSince(since, digests)
    const after = keyed[sent - 1]?.key ?? null
    const machine = session.machine ?? hostname()
    yield { type: 'session', ...facts, machine, title: clean(facts.title), asOf, after, partial: since !== undefined }
    for (const [index, { key, message }] of keyed.entries()) {
      if (index < sent) continue
      options.progress?.(index, keyed.length)
      report.messages++
      const { role, time, parts } = conversation.unabridge(message)
      const record = messageRecord(key, index < inherited, { role, time, parts: clean(parts) })
      if (record.parts.length < parts.length) refused++
      yield record
    }
  }

  function* checkpointed(): Generator<ExportRecord> {
    const unsent = checkpoints.slice(checkpoints.findIndex(({ id }) => id === since?.checkpoint) + 1)
    for (const record of checkpointRecords(db, session, keyed, unsent, latest)) {
      const { title, summary, decisions } = record
      report.checkpoints++
      yield { ...record, ...clean({ title, summary, decisions }) }
    }
    if (latest && snapshot && unsent.includes(latest)) yield* files(latest, snapshot)
  }

  async function notes(): Promise<ExportRecord[]> {
    const own = notesOfSession(db, session)
    return [...(await projectRecords(needs, own)), ...(options.redact ? counted(redactNotes(own, known)) : own)]
  }

  /** One that an import would refuse stays behind. */
  function* acceptable(all: Iterable<ExportRecord>): Generator<ExportRecord> {
    for (const record of all) {
      if (record.type === 'blob' || ExportRecord.safeParse(record).success) yield record
      else refused++
    }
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

  async function commits(): Promise<Iterable<ExportRecord>> {
    const taken = latest && snapshot && { by: latest.session, snapshot }
    const { origin, bundle } = await repositoryBundleOf(needs, session, taken, (warning) =>
      report.warnings.push(warning),
    )
    report.bundleBytes = bundle?.length ?? 0
    return origin ? originRecords(origin, bundle) : []
  }

  return { lines: sealed(runs()), mark, report }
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
