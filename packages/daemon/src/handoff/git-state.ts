import type { Environment } from '@handshake/core/environment'
import { HandshakeError } from '@handshake/core/errors'
import type { IndexState, Snapshot } from '../model/snapshot.ts'
import { isoTime } from '../model/time.ts'
import { openRepository, operationOf } from '../system/git/repository.ts'
import { readStatus } from '../system/git/status.ts'
import type { GitState } from './handoff.ts'

const CHANGES_NAMED = 100
/** Someone is waiting, and a handoff without the tree is better than none. */
const TIMEOUT_MS = 5000

interface Tree extends Pick<Snapshot, 'branch' | 'head' | 'operation' | 'unlisted'> {
  changes: { path: string; inHead: boolean; index: IndexState<unknown>; gone: boolean }[]
}

export function gitStateOf(snapshot: Snapshot, time: number): GitState {
  return describe(
    {
      ...snapshot,
      changes: snapshot.changes.map((change) => ({ ...change, gone: change.worktree.kind === 'absent' })),
    },
    time,
  )
}

/** The tree as it is now, or nothing where git cannot say. */
export async function gitStateNow(cwd: string, env: Environment): Promise<GitState | null> {
  return (await readTree(cwd, env).catch(unanswered)) ?? null
}

/** For a question that git may be unable to answer: no repository, no commit yet, or no directory any more. */
export function unanswered(error: unknown): undefined {
  if (!(error instanceof HandshakeError)) throw error
}

async function readTree(cwd: string, env: Environment): Promise<GitState> {
  const repository = await openRepository(cwd, { env, timeoutMs: TIMEOUT_MS })
  const { entries, ...status } = await readStatus(repository.git, CHANGES_NAMED)
  const changes = entries.map((entry) => ({ ...entry, gone: entry.worktree === 'absent' }))
  return describe({ ...status, operation: operationOf(repository), changes }, Date.now())
}

function describe({ branch, head, operation, changes, unlisted }: Tree, time: number): GitState {
  return {
    branch,
    head,
    operation,
    changes: changes
      .slice(0, CHANGES_NAMED)
      .map((change) => ({ path: change.path.toWellFormed(), state: stateOf(change) })),
    changeCount: unlisted.reduce((count, { files }) => count + (files ?? 0), changes.length),
    at: isoTime(time),
  }
}

function stateOf({ inHead, index, gone }: Tree['changes'][number]): string {
  if (index.kind === 'conflicted') return 'conflicted'
  if (index.kind === 'deleted') return 'deleted, staged'
  if (gone) return 'deleted'
  if (index.kind === 'staged') return inHead ? 'modified, staged' : 'added, staged'
  return inHead ? 'modified' : 'untracked'
}
