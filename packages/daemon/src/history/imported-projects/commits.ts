import { mkdirSync } from 'node:fs'
import { mkdtemp, rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import type { Environment } from '@handshake/core/environment'
import { type HandshakeError, messageOf } from '@handshake/core/errors'
import { ObjectId } from '../../model/identity.ts'
import type { Snapshot } from '../../model/snapshot.ts'
import { missingCommits } from '../../system/git/objects.ts'
import { refusal } from '../../system/git/refusal.ts'
import { borrowingObjects, type Git, gitIn } from '../../system/git/run.ts'
import { readBlob } from '../../system/store/blobs.ts'
import type { Database } from '../../system/store/database.ts'
import type { KeptOrigin } from '../../system/store/origins.ts'
import { type Bundle, parseBundle } from './bundle.ts'

const SHORT_ID = 12
const TAKE_PACK = ['index-pack', '--stdin', '--fix-thin', '--strict']

/** Commits that came with a session, and that a repository lacks. */
export interface WaitingCommits {
  /** The one that the snapshot is based on. */
  base: string
  /** What keeps them reachable once they are in. */
  ref: string
  /** Runs work whose git sees the commits, checked and held outside the repository. */
  borrow<T>(work: (env: Environment) => Promise<T>): Promise<T>
  /** Puts them into the repository. Call `borrow` first: a pack that git refuses leaves a file behind. */
  bring(): Promise<void>
}

export async function waitingCommits(
  { db, env }: { db: Database; env: Environment },
  kept: KeptOrigin | undefined,
  { head }: Snapshot,
  directory: string,
): Promise<WaitingCommits | undefined> {
  const hash = kept?.bundle
  const base = ObjectId.safeParse(head).data
  if (!hash || !base) return undefined
  const git = gitIn(directory, { env })
  if ((await missingCommits(git, [base])).length === 0) return undefined

  const bundle = parseBundle(readBlob(db, hash) ?? Buffer.alloc(0))
  if (!bundle) throw damaged('They are not a git bundle.')
  const ref = `refs/handshake/${bundle.head.slice(0, SHORT_ID)}`
  return {
    base: base.slice(0, SHORT_ID),
    ref,
    async borrow(work) {
      await requirePrerequisites(git, bundle)
      const folder = await mkdtemp(join(tmpdir(), 'handshake-commits-'))
      try {
        await unpackInto(folder, git, directory, bundle)
        return await work(borrowingObjects(env, folder))
      } finally {
        await rm(folder, { recursive: true, force: true })
      }
    },
    async bring() {
      await git(TAKE_PACK, { input: bundle.pack })
      await git(['update-ref', '--no-deref', ref, bundle.head])
    },
  }
}

async function requirePrerequisites(git: Git, { prerequisites }: Bundle): Promise<void> {
  const [missing] = await missingCommits(git, prerequisites)
  if (!missing) return
  throw refusal(
    `the session's commits build on ${missing.slice(0, SHORT_ID)}, which this repository does not have yet.`,
    'Run `git fetch --all` there first.',
  )
}

async function unpackInto(folder: string, git: Git, directory: string, { head, pack }: Bundle): Promise<void> {
  const { stdout } = await git(['rev-parse', '--git-path', 'objects'])
  const variables = {
    GIT_OBJECT_DIRECTORY: folder,
    GIT_ALTERNATE_OBJECT_DIRECTORIES: JSON.stringify(resolve(directory, stdout.toString().slice(0, -1))),
  }
  mkdirSync(join(folder, 'pack'))
  try {
    await git(TAKE_PACK, { input: pack, variables })
    await git(['rev-list', '--objects', '--quiet', `${head}^{commit}`, '--not', '--all', '--'], { variables })
  } catch (error) {
    throw damaged(messageOf(error))
  }
}

function damaged(cause: string): HandshakeError {
  return refusal(
    `the commits that came with the session did not pass git's checks. ${cause}`,
    'Push them with git from the other machine, and fetch them here.',
  )
}

/** What to tell the user about commits that are being brought in, and how to get onto them. */
export function arrivalOf({ ref }: WaitingCommits, how: string): string {
  return `Unpushed commits come with it, kept as ${ref}, and no branch is moved. ${how}`
}

/** Runs work that only reads, with the commits of a session's snapshot in sight. */
export async function seeingCommits<Needs extends { env: Environment }, T>(
  needs: Needs,
  commits: WaitingCommits | undefined,
  work: (needs: Needs) => Promise<T>,
): Promise<T> {
  return commits ? commits.borrow((env) => work({ ...needs, env })) : work(needs)
}
