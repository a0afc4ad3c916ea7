import { realpathSync, statSync } from 'node:fs'
import { join } from 'node:path'
import type { Environment } from '@handshake/core/environment'
import { messageOf, unlessMissing } from '@handshake/core/errors'
import type { Logger } from 'pino'
import { hashOf } from '../../model/hash.ts'
import {
  type Identity,
  likeness,
  MAX_MARKS,
  MAX_REMOTE_LENGTH,
  normaliseRemote,
  type Origin,
} from '../../model/identity.ts'
import { projectOf, worktreeRoot } from '../../system/git/project.ts'
import { type Git, gitIn } from '../../system/git/run.ts'
import type { Database } from '../../system/store/database.ts'
import { rememberedIdentity, rememberIdentity } from '../../system/store/origins.ts'
import { sessionProjects } from '../../system/store/session-queries.ts'

export interface FinderNeeds {
  db: Database
  env: Environment
  log: Pick<Logger, 'warn'>
}

/**
 * The repository that holds a directory of this machine, or null if there is none that git can read. A session that
 * came from another machine has a `keptOrigin` instead.
 */
export async function originOf({ db, env, log }: FinderNeeds, cwd: string): Promise<Origin | null> {
  try {
    const real = unlessMissing(() => realpathSync(cwd))
    const root = real && worktreeRoot(real)
    if (!root) return null
    const stamp = stampOf(root)
    const remembered = rememberedIdentity(db, stamp)
    const identity = remembered ?? (await identify(gitIn(root, { env }), root))
    if (!remembered && identity.rootCommits.length > 0)
      await db.lock.whenFree(() => rememberIdentity(db, stamp, identity))
    return { ...identity, root }
  } catch (error) {
    log.warn({ cwd }, `The repository could not be identified: ${messageOf(error)}`)
    return null
  }
}

/** Changes when a remote does, and when another repository takes this one's place. */
function stampOf(root: string): string {
  const project = projectOf(root)
  const config = [join(project, '.git', 'config'), join(project, 'config'), join(root, '.git')]
    .map((path) => unlessMissing(() => statSync(path, { bigint: true })))
    .find((stats) => stats?.isFile())
  return hashOf(`${project}\0${config?.ino}\0${config?.ctimeNs}`)
}

async function identify(git: Git, root: string): Promise<Identity> {
  const [remotes, roots] = await Promise.all([
    // Unlike the configuration, this has `insteadOf` applied.
    git(['remote', '--verbose']),
    git(['rev-list', '--max-parents=0', '--reverse', '--ignore-missing', '--branches', '--remotes', 'HEAD', '--']),
  ])
  const urls = Array.from(remotes.stdout.toString().matchAll(/\t(.+) \((?:fetch|push)\)/g), ([, url = '']) => url)
  const places = urls.flatMap((url) => normaliseRemote(url, root) ?? [])
  return {
    remotes: [...new Set(places)].filter(({ length }) => length <= MAX_REMOTE_LENGTH).slice(0, MAX_MARKS),
    rootCommits: roots.stdout.toString().split('\n').filter(Boolean).slice(0, MAX_MARKS),
  }
}

/** The worktrees here that an origin could mean: the first hint that is a clone, or else the likeliest known projects. */
export async function clonesOf(needs: FinderNeeds, origin: Origin, hints: readonly string[] = []): Promise<string[]> {
  for (const hint of hints) {
    const here = await originOf(needs, hint)
    if (here && likeness(here, origin) > 0) return [here.root]
  }
  const scores = new Map<string, number>()
  for (const project of sessionProjects(needs.db)) {
    const here = await originOf(needs, project)
    if (here) scores.set(here.root, likeness(here, origin))
  }
  const best = Math.max(1, ...scores.values())
  return [...scores].flatMap(([root, score]) => (score === best ? root : []))
}

/** The root of the project's worktree on this machine. Undefined if there is none, or several. */
export async function findProject(
  needs: FinderNeeds,
  origin: Origin,
  hints?: readonly string[],
): Promise<string | undefined> {
  const [clone, ...others] = await clonesOf(needs, origin, hints)
  return others.length === 0 ? clone : undefined
}
