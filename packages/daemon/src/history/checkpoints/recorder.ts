import { existsSync, realpathSync } from 'node:fs'
import { join } from 'node:path'
import type { Environment } from '@handshake/core/environment'
import { codeOf, messageOf } from '@handshake/core/errors'
import type { Logger } from 'pino'
import { type Checkpoint, type CheckpointKind, type CheckpointNotes, isAutomatic } from '../../model/checkpoint.ts'
import { joinSnapshots } from '../../model/repositories.ts'
import type { Session } from '../../model/session.ts'
import type { Snapshot, SnapshotLimits } from '../../model/snapshot.ts'
import type { Exclusion } from '../../system/exclusion.ts'
import { deniedRead } from '../../system/git/denied.ts'
import { createHashCache } from '../../system/git/hash-cache.ts'
import { projectOf, worktreeRoot } from '../../system/git/project.ts'
import { createRepositoryQueue } from '../../system/git/queue.ts'
import { takeSnapshot } from '../../system/git/snapshot.ts'
import { hasBlob, putBlob } from '../../system/store/blobs.ts'
import { addCheckpoint, checkpointAt } from '../../system/store/checkpoints.ts'
import type { Database } from '../../system/store/database.ts'
import { refuseIfForgotten } from '../../system/store/forgotten.ts'
import { sessionById, setBranch } from '../../system/store/sessions.ts'
import { putSnapshot } from '../../system/store/snapshots.ts'
import { directoryHere } from '../imported-projects/locate.ts'
import { rememberProject } from '../projects/recognise.ts'
import { touchedFinder } from './touched.ts'

export interface RecorderOptions {
  db: Database
  env: Environment
  log: Pick<Logger, 'debug' | 'warn'>
  limits(): SnapshotLimits
  exclusion?: Exclusion
  /** How long one git command may take. */
  timeoutMs?: number
}

export interface Recorder {
  /**
   * Marks the session's head, with a snapshot of its worktree or the reason why there is none.
   * An automatic checkpoint that this head already has is given back instead.
   */
  record(session: Session, kind: CheckpointKind, notes?: Partial<CheckpointNotes>): Promise<Checkpoint>
  /** Adds a `push` checkpoint if the worktree differs from a snapshot. Gives the reason if it cannot be read. */
  recordChange(session: Session, since: string | null): Promise<string | null>
  /** Runs work that stores contents, while nothing else is recorded in some directories' repositories. It must not call `record`. */
  exclusively<T>(directories: string | readonly string[], work: (limits: SnapshotLimits) => Promise<T>): Promise<T>
  /** Whether the last snapshot of some directory failed because the daemon may not read it. */
  wasDenied(): boolean
  /** Resolves once nothing is being recorded. */
  settled(): Promise<void>
}

type Captured = Pick<Checkpoint, 'snapshot' | 'problem'>

/** A session's directory that is in no repository, with the paths of those in it that the session has changed. */
interface Folder {
  root: string
  touched: string[]
}

export function createRecorder({ db, env, log, limits, exclusion, timeoutMs }: RecorderOptions): Recorder {
  const queue = createRepositoryQueue()
  const cache = createHashCache()
  const denied = new Set<string>()
  const blobs = { has: (hash: string) => hasBlob(db, hash), put: (bytes: Buffer) => putBlob(db, bytes) }

  const findTouched = touchedFinder(db, env)
  const take = (directory: string): Promise<Snapshot> =>
    takeSnapshot(directory, { env, timeoutMs, limits: limits(), blobs, cache })

  /** Always in one order, so that two who need the same repositories cannot block each other. */
  function inQueues<T>(directories: readonly string[], work: () => Promise<T>): Promise<T> {
    const enter = ([project, ...rest]: string[]): Promise<T> =>
      project === undefined ? db.lock.shared(work) : queue.run(project, () => enter(rest))
    return enter([...new Set(directories.map(projectOf))].sort())
  }

  /** Nothing for a directory in a repository, or one that cannot be looked into, which `capture` then explains. */
  function folderOf(session: Session, cwd: string | null): Folder | undefined {
    try {
      const root = cwd && existsSync(cwd) && realpathSync(cwd)
      if (!root || worktreeRoot(root) || exclusion?.covers(cwd)) return undefined
      return { root, touched: findTouched(session, root).filter((path) => !exclusion?.covers(join(root, path))) }
    } catch (err) {
      log.warn({ err, session: session.id }, 'could not look for repositories')
      return undefined
    }
  }

  /** A repository that git cannot read costs only itself. */
  async function captureFolder({ root, touched }: Folder): Promise<Captured> {
    const parts = new Map<string, Snapshot>()
    const unread: Snapshot['unread'] = []
    for (const path of touched) {
      await take(join(root, path)).then(
        (part) => parts.set(path, part),
        (error) => unread.push({ path, reason: messageOf(error) }),
      )
    }
    if (parts.size === 0)
      return { snapshot: null, problem: unread.map((each) => `${each.path}: ${each.reason}`).join(' ') }
    const snapshot = { ...joinSnapshots(root, parts), ...(unread.length > 0 && { unread }) }
    return { snapshot: await putSnapshot(db, snapshot), problem: null }
  }

  async function capture(session: string, cwd: string | null, folder: Folder | undefined): Promise<Captured> {
    if (!cwd) return { snapshot: null, problem: 'The session has no directory.' }
    if (exclusion?.covers(cwd)) return { snapshot: null, problem: 'The directory is excluded from capture.' }
    denied.delete(cwd)
    try {
      const refusal = deniedRead(cwd, env)
      if (refusal) throw refusal
      if (folder?.touched.length) return await captureFolder(folder)
      // Otherwise each turn outside a repository would start git twice, to be told the same.
      if (folder) {
        return { snapshot: null, problem: `${cwd} is not in a git repository, and the session had changed none in it.` }
      }
      const snapshot = await take(cwd)
      await rememberProject({ db, env, log }, cwd, snapshot.head !== null)
      if (snapshot.branch) setBranch(db, session, snapshot.branch)
      return { snapshot: await putSnapshot(db, snapshot), problem: null }
    } catch (error) {
      const denial = deniedRead(cwd, env, error)
      if (denial) denied.add(cwd)
      const problem = denial ? `${denial.message} ${denial.remedy}` : messageOf(error)
      log[codeOf(error) === 'NO_REPOSITORY' ? 'debug' : 'warn']({ session, problem }, 'checkpoint without a snapshot')
      return { snapshot: null, problem }
    }
  }

  return {
    record(subject, kind, { title = null, summary = null, decisions = null } = {}) {
      const { id: session, head } = subject
      const cwd = directoryHere(db, subject)
      const folder = folderOf(subject, cwd)
      const existing = (): Checkpoint | undefined =>
        isAutomatic(kind) ? checkpointAt(db, session, head, kind) : undefined
      const add = async (): Promise<Checkpoint> => {
        refuseIfForgotten(db, session)
        const known = existing()
        if (known) return known
        const createdAt = Date.now()
        const state = await capture(session, cwd, folder)
        // A session that has just changed directory can be in two queues at once.
        return existing() ?? addCheckpoint(db, { session, kind, head, createdAt, ...state, title, summary, decisions })
      }
      const repositories = folder?.touched.map((path) => join(folder.root, path)) ?? []
      return queue.run(cwd ? projectOf(cwd) : '', () => inQueues(repositories, add))
    },
    async recordChange(subject, since) {
      const { id: session, head, cwd } = subject
      const folder = folderOf(subject, cwd)
      // The files of a folder of repositories do not travel.
      if (folder?.touched.length) return null
      const add = async (): Promise<string | null> => {
        const createdAt = Date.now()
        const { snapshot, problem } = await capture(session, cwd, folder)
        const notes = { title: null, summary: null, decisions: null }
        if (snapshot && snapshot !== since && sessionById(db, session))
          addCheckpoint(db, { session, kind: 'push', head, createdAt, snapshot, problem, ...notes })
        return problem
      }
      return queue.run(cwd ? projectOf(cwd) : '', () => db.lock.shared(add))
    },
    exclusively: (directories, work) => inQueues([directories].flat(), () => work(limits())),
    wasDenied: () => [...denied].some((each) => existsSync(each)),
    settled: queue.settled,
  }
}
