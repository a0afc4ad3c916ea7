import { existsSync } from 'node:fs'
import type { Change } from '../../model/change.ts'
import type { Session } from '../../model/session.ts'
import type { Agent, Batch, Source } from '../../system/agents/agent.ts'
import { fromJson, toJson } from '../../system/readers/read-lines.ts'
import { putImages } from '../../system/store/chunk-images.ts'
import { addChunk } from '../../system/store/chunks.ts'
import type { Database } from '../../system/store/database.ts'
import { type Commit, groupCommit } from '../../system/store/group-commit.ts'
import { clearSkipped, countSkipped, OVERSIZED_KIND } from '../../system/store/health.ts'
import { supersedeImport } from '../../system/store/imports.ts'
import { openSession, sessionByNativeId } from '../../system/store/sessions.ts'
import { linkSideFile } from '../../system/store/side-files.ts'
import { type Progress, progressOf, saveProgress } from '../../system/store/sources.ts'
import { applyPrepared, type Response } from './apply.ts'
import { type BatchParser, parseBatch } from './parse-batch.ts'
import type { PreparedChange } from './prepare.ts'
import { fetchSideFiles } from './side-files.ts'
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
  parser?: BatchParser
  commit?: Commit
}

/** Saves what is new in a source. Each batch is stored whole or not at all. At most one save of a session may run at a time. */
export async function saveSource(
  db: Database,
  agent: Agent,
  source: Source,
  { signal, admits = () => true, parser = parseBatch, commit = groupCommit(db) }: SaveOptions = {},
): Promise<Saved | undefined> {
  const before = progressOf(db, agent.name, source.nativeId)
  if (!isUnsaved(source, before)) return undefined

  let progress: Progress = { ...(before ?? freshProgress(agent, 1)), source, caughtUp: false }
  let response: Response | undefined
  for await (const batch of agent.transcripts.pull(source, fromJson(progress.cursor))) {
    if (batch.restart) progress = { ...progress, ...freshProgress(agent, progress.generation + 1) }
    const saved = await db.lock.shared(() => saveBatch(db, agent, progress, batch, { admits, parser, commit }))
    if (!saved) return undefined
    progress = saved.progress
    response = saved.response ?? response
    if (signal?.aborted) return undefined
  }

  if (!admits([])) return undefined
  const session = progress.caughtUp
    ? sessionByNativeId(db, agent.name, source.nativeId)
    : await commit(() => {
        const opened = openSession(db, agent.name, source.nativeId, source.updatedAt)
        saveProgress(db, opened.id, { ...progress, caughtUp: true })
        return opened
      })
  const continues = before?.caughtUp && before.generation === progress.generation
  return session && { session, response, previousSave: continues ? before.savedAt : undefined }
}

function freshProgress(agent: Agent, generation: number): Omit<Progress, 'source' | 'caughtUp'> {
  return { cursor: null, readerState: null, readerVersion: agent.readerVersion, generation, complete: false }
}

async function saveBatch(
  db: Database,
  agent: Agent,
  before: Progress,
  { lines, cursor, restart, oversized, sideFolder, last = false }: Batch,
  { admits, parser, commit }: Required<Omit<SaveOptions, 'signal'>>,
): Promise<{ progress: Progress; response?: Response } | undefined> {
  const { source, generation, readerState } = before
  const parsed = await parser(agent, readerState, lines)
  const changes: PreparedChange[] = [{ type: 'facts', parent: source.parent }, ...parsed.changes]
  if (!admits(changes)) return undefined
  const files = await fetchSideFiles(db, sideFolder ?? source.sideFolder, changes)
  const images = await putImages(db, lines, parsed.images)

  return commit((index) => {
    const session = openSession(db, agent.name, source.nativeId, source.updatedAt)
    if (before.cursor === null) supersedeImport(db, session)
    if (restart) clearSkipped(db, session.id)
    if (oversized) countSkipped(db, session.id, OVERSIZED_KIND, oversized)
    for (const file of files) {
      if ('blob' in file) linkSideFile(db, session.id, file.name, file.blob)
      else countSkipped(db, session.id, file.skipped)
    }

    const { size, brotli } = parsed
    const chunk = { session: session.id, format: agent.name, generation, readerState, size, brotli }
    const chunkId = lines.length > 0 ? addChunk(db, chunk, images) : 0
    const { reachedHead, response } = applyPrepared(db, session, changes, chunkId, index)
    trackUnread(db, session, changes, source.updatedAt)
    const progress: Progress = {
      ...before,
      caughtUp: last,
      cursor: toJson(cursor),
      readerState: parsed.readerState,
      complete: before.complete || reachedHead,
    }
    saveProgress(db, session.id, progress)
    return { progress, response }
  })
}
