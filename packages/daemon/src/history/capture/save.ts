import { existsSync } from 'node:fs'
import type { Change } from '../../model/change.ts'
import type { Session } from '../../model/session.ts'
import type { Agent, Batch, Source } from '../../system/agents/agent.ts'
import { fromJson, toJson } from '../../system/readers/read-lines.ts'
import { type ChunkImage, putImages } from '../../system/store/chunk-images.ts'
import { addChunk } from '../../system/store/chunks.ts'
import type { Database } from '../../system/store/database.ts'
import { type Commit, groupCommit } from '../../system/store/group-commit.ts'
import { clearSkipped, countSkipped, OVERSIZED_KIND } from '../../system/store/health.ts'
import { supersedeImport } from '../../system/store/imports.ts'
import type { Index } from '../../system/store/search-index.ts'
import { openSession, sessionByNativeId } from '../../system/store/sessions.ts'
import { linkSideFile } from '../../system/store/side-files.ts'
import { type Progress, progressOf, saveProgress } from '../../system/store/sources.ts'
import { applyPrepared, type Response } from './apply.ts'
import { type ParsedBatch, ParserLost, parseInTurns, type RunParser } from './parse-batch.ts'
import { type Run, runsOf } from './runs.ts'
import { type FetchedFile, fetchSideFiles } from './side-files.ts'
import { trackUnread } from './unread.ts'

export interface Saved {
  session: Session
  /** When the source was last saved to its end. What an interrupted save left unread is not news. */
  previousSave?: number
  /** The newest response that ended in the new records. */
  response?: Response
}

/** Whether a source may hold something that is not saved. Of two files with one id, the newer is the session. */
export function isUnsaved(source: Source, progress: Progress | undefined): boolean {
  if (!progress) return true
  const saved = progress.source
  if (source.path === saved.path) return !progress.caughtUp || source.stamp !== saved.stamp
  return source.updatedAt > saved.updatedAt || !existsSync(saved.path)
}

export interface SaveOptions {
  signal?: AbortSignal
  /** Asked before anything is stored. Refusing ends the save. */
  admits?(changes: readonly Change[]): boolean
  /** How many bytes to gather for the parser. By default, it is given one batch at a time. */
  runBytes?(): number
  parser?: RunParser
  commit?: Commit
  /** Runs in the transaction that reaches the end of the source. */
  onCaughtUp?(session: Session): void
}

/** Saves what is new in a source. Each batch is stored whole or not at all. At most one save of a session may run at a time. */
export async function saveSource(...save: Parameters<typeof pullAndSave>): Promise<Saved | undefined> {
  try {
    return await pullAndSave(...save)
  } catch (error) {
    if (error instanceof ParserLost) return pullAndSave(...save)
    throw error
  }
}

async function pullAndSave(
  db: Database,
  agent: Agent,
  source: Source,
  {
    signal,
    admits = () => true,
    runBytes = () => 0,
    parser = parseInTurns,
    commit = groupCommit(db),
    onCaughtUp = () => {},
  }: SaveOptions = {},
): Promise<Saved | undefined> {
  const before = progressOf(db, agent.name, source.nativeId)
  if (!isUnsaved(source, before)) return undefined

  let progress: Progress = { ...(before ?? freshProgress(agent, 1)), source, caughtUp: false }
  let response: Response | undefined
  for await (const run of runsOf(agent.transcripts.pull(source, fromJson(progress.cursor)), runBytes)) {
    if (run.batches[0]?.restart) progress = { ...progress, ...freshProgress(agent, progress.generation + 1) }
    const saved = await db.lock.shared(() => saveRun(db, agent, progress, run, { admits, parser, commit, onCaughtUp }))
    if (!saved) return undefined
    progress = saved.progress
    response = saved.response ?? response
    if (signal?.aborted) return undefined
  }

  function catchUp(): Session | undefined {
    // Asked again, since a forget may have gone before this commit.
    if (!admits([])) return undefined
    const opened = openSession(db, agent.name, source.nativeId, source.updatedAt)
    saveProgress(db, opened.id, { ...progress, caughtUp: true })
    onCaughtUp(opened)
    return opened
  }

  if (!admits([])) return undefined
  const session = progress.caughtUp ? sessionByNativeId(db, agent.name, source.nativeId) : await commit(catchUp)
  const continues = before?.caughtUp && before.generation === progress.generation
  return session && { session, response, previousSave: continues ? before.savedAt : undefined }
}

function freshProgress(agent: Agent, generation: number): Omit<Progress, 'source' | 'caughtUp'> {
  return { cursor: null, readerState: null, readerVersion: agent.readerVersion, generation, complete: false }
}

interface Stored {
  progress: Progress
  response?: Response
}

/** A batch with all that its transaction needs. */
interface Ready extends Omit<Batch, 'lines'> {
  parsed: ParsedBatch
  files: FetchedFile[]
  images: ChunkImage[]
}

/** Gives nothing if a batch is refused. Those before it are stored all the same. */
async function saveRun(
  db: Database,
  agent: Agent,
  before: Progress,
  { batches, lines, isLast }: Run,
  { admits, parser, commit, onCaughtUp }: Required<Omit<SaveOptions, 'signal' | 'runBytes'>>,
): Promise<Stored | undefined> {
  const { source } = before
  // These arrays are emptied as they are used. This function waits for long enough to become old garbage, and all that it
  // then refers to would stay until a full collection: 60 MB in an import.
  const parsed = await parser(agent, before.readerState, lines.splice(0))
  const admitted = await admit(db, source, batches, parsed.splice(0), admits)
  if (admitted.length === 0) return undefined
  const isWhole = admitted.length === batches.length

  const stored = await commit((index) => {
    const session = openSession(db, agent.name, source.nativeId, source.updatedAt)
    if (before.cursor === null) supersedeImport(db, session)
    const progress = { ...before, caughtUp: isLast && isWhole }
    let response: Response | undefined
    for (const batch of admitted) response = storeBatch(db, session, progress, batch, index) ?? response
    saveProgress(db, session.id, progress)
    if (progress.caughtUp) onCaughtUp(session)
    return { progress, response }
  })
  admitted.length = 0
  return isWhole ? stored : undefined
}

/** The batches before the first that is refused, with their side files and images stored. */
async function admit(
  db: Database,
  source: Source,
  batches: Run['batches'],
  results: ParsedBatch[],
  admits: Required<SaveOptions>['admits'],
): Promise<Ready[]> {
  const admitted: Ready[] = []
  for (const [index, parsed] of results.entries()) {
    const batch = batches[index]
    parsed.changes.unshift({ type: 'facts', parent: source.parent })
    if (!batch || !admits(parsed.changes)) break
    const files = await fetchSideFiles(db, batch.sideFolder ?? source.sideFolder, parsed.changes)
    admitted.push({ ...batch, parsed, files, images: await putImages(db, parsed.images) })
  }
  return admitted
}

/** Moves `progress` past the batch. */
function storeBatch(
  db: Database,
  session: Session,
  progress: Progress,
  batch: Ready,
  index: Index,
): Response | undefined {
  const { changes, size, brotli } = batch.parsed
  if (batch.restart) clearSkipped(db, session.id)
  if (batch.oversized) countSkipped(db, session.id, OVERSIZED_KIND, batch.oversized)
  for (const file of batch.files) {
    if ('blob' in file) linkSideFile(db, session.id, file.name, file.blob)
    else countSkipped(db, session.id, file.skipped)
  }

  const { generation, readerState, source } = progress
  const chunk = { session: session.id, format: session.agent, generation, readerState, size, brotli }
  const chunkId = size > 0 ? addChunk(db, chunk, batch.images) : 0
  const { reachedHead, response } = applyPrepared(db, session, changes, chunkId, index)
  trackUnread(db, session, changes, source.updatedAt)
  progress.cursor = toJson(batch.cursor)
  progress.readerState = batch.parsed.readerState
  progress.complete ||= reachedHead
  return response
}
