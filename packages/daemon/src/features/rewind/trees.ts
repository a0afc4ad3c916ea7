import { existsSync, realpathSync } from 'node:fs'
import { join } from 'node:path'
import type { Environment } from '@handshake/core/environment'
import { HandshakeError, unlessMissing } from '@handshake/core/errors'
import { splitSnapshot } from '../../model/repositories.ts'
import type { Snapshot } from '../../model/snapshot.ts'
import type { Exclusion } from '../../system/exclusion.ts'
import { refusal } from '../../system/git/refusal.ts'
import { holdsRepository } from '../../system/git/repositories.ts'
import type { Repository } from '../../system/git/repository.ts'
import type { LeftAlone } from './file-plan.ts'
import { openForWriting } from './plan.ts'

interface Needs {
  env: Environment
  exclusion: Pick<Exclusion, 'covers'>
}

/** A worktree to rewind, with the snapshot that it goes back to. */
export interface Tree {
  /** From the folder that holds several. Empty for a worktree that is rewound by itself. */
  path: string
  repository: Repository
  target: Snapshot
}

export async function treesToRewind(
  needs: Needs,
  snapshot: Snapshot,
  dir?: string,
): Promise<{ root: string; trees: Tree[]; leftAlone: LeftAlone[] }> {
  if (!snapshot.repositories) {
    const tree = await treeOf(needs, '', snapshot, dir)
    return { root: tree.repository.root, trees: [tree], leftAlone: [] }
  }
  const root = unlessMissing(() => realpathSync(dir ?? snapshot.root)) ?? dir ?? snapshot.root
  const trees: Tree[] = []
  const leftAlone: LeftAlone[] = []
  for (const [path, part] of splitSnapshot({ ...snapshot, root })) {
    if (!holdsRepository(root, path)) leftAlone.push({ path, reason: 'not a repository now' })
    else if (needs.exclusion.covers(part.root)) leftAlone.push({ path, reason: 'excluded from capture' })
    else trees.push(await naming(path, () => treeOf(needs, path, part)))
  }
  if (trees.length > 0) return { root, trees, leftAlone }
  throw refusal(
    `none of the checkpoint's repositories can be rewound in ${root}: ${leftAlone.map(({ path, reason }) => `${path} is ${reason}`).join(', ')}.`,
    'Pass --dir with the folder that holds them.',
  )
}

/** Has a refusal say which repository of a folder it is about. */
export async function naming<T>(path: string, work: () => Promise<T>): Promise<T> {
  try {
    return await work()
  } catch (error) {
    if (!path || !(error instanceof HandshakeError)) throw error
    throw new HandshakeError(error.code, `${path}: ${error.message}`, error.remedy, { cause: error })
  }
}

async function treeOf({ env, exclusion }: Needs, path: string, target: Snapshot, dir?: string): Promise<Tree> {
  const { root } = target
  const repository = dir || existsSync(join(root, '.git')) ? await openForWriting(dir ?? root, env) : undefined
  if (!repository || (!dir && repository.root !== root)) {
    throw refusal(
      `the checkpoint was taken in ${root}, which is not a worktree now.`,
      'Pass --dir with the one to rewind.',
    )
  }
  if (exclusion.covers(repository.root)) {
    throw refusal(
      `${repository.root} is excluded from capture, so its files cannot be saved first.`,
      'Take it out of `capture.exclude` in config.toml.',
    )
  }
  return { path, repository, target }
}
