import {
  closeSync,
  type Dirent,
  existsSync,
  mkdirSync,
  openSync,
  readdirSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs'
import { dirname, join } from 'node:path'
import { threadId } from 'node:worker_threads'
import { isAlive } from '@handshake/core/daemon-process'
import { codeOf } from '@handshake/core/errors'

const DRAFT = /^\.handshake-(\d+)(?:-\d+)?\.tmp$/
/** Restores run side by side, each on a thread of the same process. */
const OWN_DRAFT = `.handshake-${process.pid}-${threadId}.tmp`

export type Lister = (folder: string) => Dirent[]

/** The entries of one of an agent's folders. One that is missing or closed to us must not hide its neighbours. */
export function entriesOf(folder: string, onClosed?: (error: unknown) => void): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true })
  } catch (error) {
    const code = codeOf(error) ?? ''
    if (code === 'EACCES') onClosed?.(error)
    else if (!['ENOENT', 'ENOTDIR', 'ELOOP'].includes(code)) throw error
    return []
  }
}

/** All that a walk finds, and then a failure if it met a closed folder, which one run of an agent with sudo can leave. */
export function* reportingClosed<T>(walk: (lister: Lister) => Iterable<T>): Generator<T> {
  const failures: unknown[] = []
  yield* walk((folder) => entriesOf(folder, (error) => failures.push(error)))
  if (failures.length > 0) throw failures[0]
}

/** Creates a file in an agent's store, whole or not at all. A file that is already there is left as it is. */
export function createFile(path: string, chunks: Iterable<Uint8Array>): void {
  if (existsSync(path)) return
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 })
  removeAbandonedDrafts(dirname(path))
  const draft = join(dirname(path), OWN_DRAFT)
  const descriptor = openSync(draft, 'wx', 0o600)
  try {
    for (const chunk of chunks) writeFileSync(descriptor, chunk)
    renameSync(draft, path)
  } finally {
    closeSync(descriptor)
    rmSync(draft, { force: true })
  }
}

/** What a killed daemon left: no agent lists it, but it holds part of a conversation. */
function removeAbandonedDrafts(folder: string): void {
  for (const { name } of entriesOf(folder)) {
    const writer = Number(DRAFT.exec(name)?.[1])
    if (name === OWN_DRAFT || (writer && !isAlive(writer))) rmSync(join(folder, name), { force: true })
  }
}
