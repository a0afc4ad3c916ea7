import { basename, dirname, join } from 'node:path'
import { type Environment, folderFrom } from '@handshake/core/environment'
import { entriesOf, type Lister } from '../native-files.ts'

const UUID = '[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}'
const NAME = new RegExp(`^rollout-(\\d{4}-\\d\\d-\\d\\d)[\\dT-]*-(${UUID})(?:_(${UUID}))?\\.jsonl(\\.zst)?$`)
const SESSIONS = 'sessions'
const ARCHIVE = 'archived_sessions'

/** One file of a thread. A rewind starts another, and compression leaves a twin. */
export interface Rollout {
  path: string
  /** YYYY-MM-DD, in local time. */
  day: string
  threadId: string
  /** A time-ordered id, for a file that a rewind started. */
  rewindId: string | undefined
  compressed: boolean
}

export function codexHome(env: Environment): string {
  return folderFrom(env, 'CODEX_HOME', '.codex')
}

export function sessionsFolder(home: string): string {
  return join(home, SESSIONS)
}

export function archiveFolder(home: string): string {
  return join(home, ARCHIVE)
}

export function dayFolder(home: string, day: string): string {
  return join(home, SESSIONS, ...day.split('-'))
}

/** A moment as Codex puts it in file names: YYYY-MM-DDThh-mm-ss, in local time. */
export function localStamp(date: Date): string {
  const local = new Date(date.getTime() - date.getTimezoneOffset() * 60_000)
  return local.toISOString().slice(0, 19).replaceAll(':', '-')
}

export function localDay(date: Date): string {
  return localStamp(date).slice(0, 10)
}

/** The Codex home that a rollout lies in. */
export function homeOf(path: string): string {
  return /^(.*)\/(?:archived_)?sessions\//.exec(path)?.[1] ?? dirname(path)
}

export function isArchived(path: string): boolean {
  return basename(dirname(path)) === ARCHIVE
}

export function rolloutAt(path: string): Rollout | undefined {
  const [, day, threadId, rewindId, suffix] = NAME.exec(basename(path)) ?? []
  return day && threadId ? { path, day, threadId, rewindId, compressed: suffix !== undefined } : undefined
}

/** Every rollout whose name holds `id`, lazily. Of one thread's files, the one that Codex would resume comes first. */
export function* rolloutsOf(home: string, id = '', lister?: Lister): Generator<Rollout> {
  yield* rolloutsUnder(sessionsFolder(home), id, lister)
  yield* rolloutsUnder(archiveFolder(home), id, lister)
}

export function* rolloutsUnder(folder: string, id = '', lister: Lister = entriesOf, depth = 3): Generator<Rollout> {
  const entries = lister(folder)
  const dated = entries.filter((entry) => /^\d+$/.test(entry.name)).map(({ name }) => name)
  if (depth > 0)
    for (const name of dated.sort().reverse()) yield* rolloutsUnder(join(folder, name), id, lister, depth - 1)
  yield* entries
    .flatMap(({ name }) => (name.includes(id) && rolloutAt(`${folder}/${name}`)) || [])
    .reverse()
    .sort(currentFirst)
}

function currentFirst(a: Rollout, b: Rollout): number {
  if (a.rewindId === b.rewindId) return Number(a.compressed) - Number(b.compressed)
  return (a.rewindId ?? '') > (b.rewindId ?? '') ? -1 : 1
}
