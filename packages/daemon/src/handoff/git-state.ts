import { join } from 'node:path'
import type { Environment } from '@handshake/core/environment'
import { HandshakeError } from '@handshake/core/errors'
import { operationIn } from '@handshake/core/git-operation'
import { below } from '../model/repositories.ts'
import type { HeldRepository, IndexState, Snapshot } from '../model/snapshot.ts'
import { isoTime } from '../model/time.ts'
import { holdsRepository } from '../system/git/repositories.ts'
import { openRepository } from '../system/git/repository.ts'
import type { Answers, GitOptions } from '../system/git/run.ts'
import { readStatus } from '../system/git/status.ts'
import type { GitState } from './handoff.ts'

const CHANGES_NAMED = 100
/** Someone is waiting, and a handoff without the tree is better than none. */
const TIMEOUT_MS = 5000

interface Tree extends Pick<Snapshot, 'branch' | 'head' | 'operation' | 'unlisted' | 'repositories'> {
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

/** The last snapshot, and the answers that are shared with its comparison. That is waited for, however slow git is. */
interface Compared {
  last: Snapshot
  answers: Answers
}

/** The tree as it is now, or nothing where git cannot say. In a folder of repositories, those that `last` holds. */
export async function gitStateNow(cwd: string, env: Environment, compared?: Compared): Promise<GitState | null> {
  const { last, answers } = compared ?? {}
  const options = answers ? { env, answers } : { env, timeoutMs: TIMEOUT_MS }
  const folder = last?.repositories && (await readFolder(cwd, last.repositories, options))
  const tree = folder ?? (await readTree(cwd, options).catch(unanswered))
  return tree ? describe(tree, Date.now()) : null
}

/** For a question that git may be unable to answer: no repository, no commit yet, or no directory any more. */
export function unanswered(error: unknown): undefined {
  if (!(error instanceof HandshakeError)) throw error
}

async function readTree(cwd: string, options: GitOptions): Promise<Tree> {
  const repository = await openRepository(cwd, options)
  const { entries, ...status } = await readStatus(repository.git, CHANGES_NAMED)
  const changes = entries.map((entry) => ({ ...entry, gone: entry.worktree === 'absent' }))
  return { ...status, operation: operationIn(repository.gitFolder), changes }
}

async function readFolder(
  root: string,
  held: readonly HeldRepository[],
  options: GitOptions,
): Promise<Tree | undefined> {
  const trees: (Tree & { path: string })[] = []
  for (const { path } of held.filter(({ path }) => holdsRepository(root, path))) {
    const tree = await readTree(join(root, path), options).catch(unanswered)
    if (tree) trees.push({ ...tree, path })
  }
  if (trees.length === 0) return undefined
  return {
    branch: null,
    head: null,
    operation: null,
    changes: trees.flatMap(({ path, changes }) => below(path, changes)),
    unlisted: trees.flatMap(({ unlisted }) => unlisted),
    repositories: trees.map(({ path, head, branch, operation }) => ({ path, head, branch, operation })),
  }
}

function describe({ branch, head, operation, changes, unlisted, repositories }: Tree, time: number): GitState {
  return {
    branch,
    head,
    operation,
    changes: changes
      .slice(0, CHANGES_NAMED)
      .map((change) => ({ path: change.path.toWellFormed(), state: stateOf(change) })),
    changeCount: unlisted.reduce((count, { files }) => count + (files ?? 0), changes.length),
    ...(repositories && { repositories }),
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
