import { realpathSync } from 'node:fs'
import type { Environment } from '@handshake/core/environment'
import { HandshakeError, unlessMissing } from '@handshake/core/errors'
import type { Config } from '../../model/config/config.ts'
import { limitsOf } from '../../model/config/snapshot-limits.ts'
import { hashOf } from '../../model/hash.ts'
import { splitSnapshot } from '../../model/repositories.ts'
import { blobsOf, type Snapshot } from '../../model/snapshot.ts'
import { createHashCache } from '../../system/git/hash-cache.ts'
import { holdsRepository } from '../../system/git/repositories.ts'
import { openRepository } from '../../system/git/repository.ts'
import type { Answers, Git, GitOptions } from '../../system/git/run.ts'
import { takeSnapshot } from '../../system/git/snapshot.ts'
import { lookAt } from '../../system/git/worktree-file.ts'
import { readBlob } from '../../system/store/blobs.ts'
import type { Database } from '../../system/store/database.ts'
import { type CompareOptions, compareSnapshots, type Drift } from './compare.ts'
import { driftOfParts } from './repositories.ts'

export interface DriftOptions {
  /** A directory of the worktree to look at. By default it is the snapshot's own. */
  dir?: string
  patch?: boolean
}

export interface DriftNeeds {
  db: Database
  env: Environment
  config(): Config
  answers?: Answers
}

/** A snapshot against the tree now. It writes nothing, to the repository or to the database. */
export async function driftOf(
  needs: DriftNeeds,
  snapshot: Snapshot,
  { dir = snapshot.root, patch }: DriftOptions = {},
): Promise<Drift> {
  if (!snapshot.repositories) return driftOfTree(needs, snapshot, dir, { patch })
  const root = unlessMissing(() => realpathSync(dir)) ?? dir
  const parts = splitSnapshot({ ...snapshot, root })
  const gone = [...parts.keys()].filter((path) => !holdsRepository(root, path))
  if (gone.length === parts.size) {
    throw new HandshakeError(
      'NO_REPOSITORY',
      `${dir} holds none of the checkpoint's repositories: ${gone.join(', ')}.`,
      'Pass --dir with the folder that holds them.',
    )
  }
  const there = new Map([...parts].filter(([path]) => !gone.includes(path)))
  const drift = await driftOfParts(
    there,
    (part, prefix) => driftOfTree(needs, part, part.root, { patch, prefix }),
    patch,
  )
  return { ...drift, unknown: [...gone.map((path) => ({ path, reason: 'not a repository now' })), ...drift.unknown] }
}

async function driftOfTree(
  { db, env, config, answers = new Map() }: DriftNeeds,
  snapshot: Snapshot,
  dir: string,
  options: CompareOptions,
): Promise<Drift> {
  const saved = blobsOf(snapshot)
  const fresh = new Map<string, Buffer>()
  const blobs = {
    has: (hash: string): boolean => saved.has(hash) || fresh.has(hash),
    async put(bytes: Buffer): Promise<string> {
      const hash = hashOf(bytes)
      if (!saved.has(hash)) fresh.set(hash, bytes)
      return hash
    },
  }
  const now = await takeSnapshot(dir, { env, answers, limits: limitsOf(config()), blobs, cache: createHashCache() })
  const sources = {
    git: gitOnDemand(now.root, { env, answers }),
    stored: (hash: string) => fresh.get(hash) ?? readBlob(db, hash),
  }
  return compareSnapshots(sources, snapshot, now, { ...options, isHidden: (path) => isIgnored(now.root, path) })
}

/** Git in a repository that is opened only if a command is run. */
export function gitOnDemand(root: string, options: GitOptions): Git {
  let opening: ReturnType<typeof openRepository> | undefined
  return async (args, call) => {
    opening ??= openRepository(root, options)
    return (await opening).git(args, call)
  }
}

async function isIgnored(root: string, path: string): Promise<boolean> {
  const seen = await lookAt(root, { path, inHead: false, index: { kind: 'unchanged' }, worktree: 'unseen' })
  return seen.kind !== 'absent'
}
