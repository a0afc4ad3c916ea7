import { existsSync, mkdirSync, realpathSync, statSync } from 'node:fs'
import { basename, dirname, join, relative } from 'node:path'
import { HandshakeError, unlessMissing } from '@handshake/core/errors'
import type { Relocation } from '../../handoff/carry/relocate.ts'
import { gitStateNow, gitStateOf } from '../../handoff/git-state.ts'
import type { GitState } from '../../handoff/handoff.ts'
import { branchOf, branchWarnings } from '../../handoff/session-branch.ts'
import { driftSince, latestWithFiles } from '../../history/checkpoints/latest.ts'
import { requireSnapshot } from '../../history/checkpoints/resolve.ts'
import type { Drift } from '../../history/drift/compare.ts'
import { describeDrift, hasDrifted } from '../../history/drift/describe.ts'
import type { DriftNeeds } from '../../history/drift/drift.ts'
import { arrivalOf, seeingCommits, waitingCommits } from '../../history/imported-projects/commits.ts'
import { locate, subdirectoryOf, type Whereabouts, withSubdirectory } from '../../history/imported-projects/locate.ts'
import type { FinderNeeds } from '../../history/imported-projects/origin.ts'
import type { Ancestry } from '../../history/sessions/lineage.ts'
import type { Checkpoint } from '../../model/checkpoint.ts'
import { refuseSeveral } from '../../model/repositories.ts'
import { worktreeRoot } from '../../system/git/project.ts'
import { refusal } from '../../system/git/refusal.ts'
import type { Answers } from '../../system/git/run.ts'
import { recordBases } from '../../system/store/bases.ts'
import { snapshotOf } from '../../system/store/checkpoints.ts'
import type { Database } from '../../system/store/database.ts'
import { formerPaths } from '../../system/store/moves.ts'
import { planWorktree } from '../rewind/worktree.ts'

export type DestinationNeeds = DriftNeeds & FinderNeeds

/** The tree that the next agent will find, and how it differs from the checkpoint's. */
export interface Tree {
  git: GitState | null
  drift: Drift | null
  warnings?: string[]
}

/** Where a restored session will work. */
export interface Destination {
  cwd: string
  /** For a worktree that is yet to be built, the directory that stands for it in the meantime. */
  madeFrom?: string
  relocation?: Relocation
  tree: Promise<Tree>
  warnings: string[]
  /** Runs some work once the directory exists. If that fails, whatever was made for it goes again. */
  within<T>(work: () => Promise<T>): Promise<T>
}

export interface Place extends Whereabouts {
  worktree?: string
  /** Carry the conversation only up to here. Its files are then the ones that the conversation knew. */
  at?: Checkpoint
  /** The files that `--apply` has brought, and whether that changes the tree. In a dry run it is yet to happen. */
  applied?: { checkpoint: Checkpoint; changes: boolean }
  dryRun?: boolean
  /** If another thread is looking at it. */
  tree?: Promise<Tree | undefined>
}

export async function destinationOf(needs: DestinationNeeds, ancestry: Ancestry, place: Place): Promise<Destination> {
  const { session, origins } = ancestry
  const { worktree, at: checkpoint = place.applied?.checkpoint ?? latestWithFiles(needs.db, ancestry) } = place
  const kept = origins.get(session.id)
  const located = await locate(needs, session.id, kept, place)
  const around = located || kept ? undefined : projectAround(session)
  const directory = existingDirectory(located ?? around ?? session.cwd)
  const cwd = kept ? withSubdirectory(directory, subdirectoryOf(kept.origin, session.cwd)) : directory
  if (worktree === undefined) {
    const destination = inPlace(needs, ancestry, checkpoint, cwd, place)
    if (around) destination.warnings.push(`${session.cwd} is gone, so the session carries on in ${around}.`)
    return destination
  }
  if (checkpoint) return inNewWorktree(needs, ancestry, checkpoint, { repository: cwd, path: worktree })
  throw new HandshakeError(
    'NO_SNAPSHOT',
    `No files have been saved with session ${session.id}.`,
    'Run `handshake checkpoint` first, or leave out --worktree.',
  )
}

/** The project of a session whose folder in it is gone, as a worktree is once an agent has cleared it away. */
function projectAround({ cwd, project }: Ancestry['session']): string | undefined {
  return project && cwd?.startsWith(`${project}/`) && !existsSync(cwd) && existsSync(project) ? project : undefined
}

function inPlace(
  needs: DestinationNeeds,
  ancestry: Ancestry,
  checkpoint: Checkpoint | undefined,
  cwd: string,
  { applied, dryRun, tree: seen }: Place,
): Destination {
  const { session, origins } = ancestry
  const kept = origins.get(session.id)
  const snapshot = snapshotOf(needs.db, checkpoint)
  async function treeNow(): Promise<Tree> {
    const warnings: string[] = []
    const answers: Answers = new Map()
    const [git, { drift, problem }] = await Promise.all([
      gitStateNow(cwd, needs.env, snapshot && { last: snapshot, answers }),
      driftSince({ ...needs, answers }, ancestry, { dir: cwd }, checkpoint),
    ])
    if (problem) warnings.push(`The files could not be compared with the checkpoint: ${problem}`)
    if (kept && !applied && (problem || (drift && hasDrifted(drift)))) {
      warnings.push(
        `The other machine's branch, commits and files are waiting. To get them, run \`handshake restore ${session.id} --apply\`, or add --worktree PATH.`,
      )
    }
    warnings.push(...branchWarnings(branchOf(session, snapshot), git))
    return { git: git && { ...git, drift: drift ? describeDrift(drift) : [] }, drift, warnings }
  }
  const from = snapshot?.root ?? (session.cwd && (worktreeRoot(session.cwd) ?? session.cwd))
  const moved = from && (kept ? snapshot : cwd !== unlessMissing(() => realpathSync(session.cwd ?? '')))
  return {
    cwd,
    relocation: relocationOf(needs.db, ancestry, moved ? [from] : [], worktreeRoot(cwd) ?? cwd),
    tree:
      applied && dryRun && snapshot
        ? Promise.resolve({ git: gitStateOf(snapshot, Date.now()), drift: null })
        : Promise.resolve(seen).then((tree) => tree ?? treeNow()),
    warnings: [],
    within: (work) => work(),
  }
}

async function inNewWorktree(
  needs: DestinationNeeds,
  ancestry: Ancestry,
  checkpoint: Checkpoint,
  place: { repository: string; path: string },
): Promise<Destination> {
  const { session, origins } = ancestry
  const snapshot = requireSnapshot(needs.db, checkpoint)
  refuseSeveral(snapshot, '--worktree')
  const commits = await waitingCommits(needs, origins.get(checkpoint.session), snapshot, place.repository)
  const planned = await seeingCommits(needs, commits, (needs) => planWorktree(needs, snapshot, place))
  const how = 'The new worktree is on them, and `git switch -c NAME` there makes a branch.'
  const root = futureRealPath(place.path)
  const origin = origins.get(session.id)?.origin
  const inside = origin
    ? subdirectoryOf(origin, session.cwd)
    : relative(snapshot.root, futureRealPath(session.cwd ?? snapshot.root))
  const cwd = inside.startsWith('..') ? root : join(root, inside)
  return {
    cwd,
    madeFrom: place.repository,
    relocation: relocationOf(needs.db, ancestry, [snapshot.root], root),
    tree: Promise.resolve({ git: { ...gitStateOf(snapshot, Date.now()), branch: null, operation: null }, drift: null }),
    warnings: commits ? [...planned.warnings, arrivalOf(commits, how)] : planned.warnings,
    async within(work) {
      await commits?.bring()
      // The first plan saw the commits in a place that has gone.
      const worktree = commits ? await planWorktree(needs, snapshot, place) : planned
      await worktree.build()
      try {
        if (futureRealPath(cwd) !== cwd)
          throw refusal(`${cwd} would be reached through a link.`, 'Leave out --worktree.')
        mkdirSync(cwd, { recursive: true })
        recordBases(needs.db, root, checkpoint)
        return await work()
      } catch (error) {
        await worktree.remove()
        throw error
      }
    },
  }
}

/** A conversation that has been restored before, or whose project has moved, still speaks of each place where it was. */
function relocationOf(
  db: Database,
  { session, lineage, origins }: Ancestry,
  last: readonly string[],
  to: string,
): Relocation | undefined {
  const earlier = lineage.flatMap(
    ({ id, cwd }) => origins.get(id)?.origin.root ?? ((id !== session.id && cwd && worktreeRoot(cwd)) || []),
  )
  const former = lineage.flatMap(({ id, cwd }) => (cwd ? formerPaths(db, id, worktreeRoot(cwd) ?? cwd) : []))
  const from = [...new Set([...earlier, ...former, ...last])].filter((root) => root.length > 1 && root !== to)
  return from.length > 0 ? { from, to } : undefined
}

function futureRealPath(path: string): string {
  return existsSync(path) ? realpathSync(path) : join(futureRealPath(dirname(path)), basename(path))
}

function existingDirectory(path: string | null): string {
  const real = path ? unlessMissing(() => realpathSync(path)) : undefined
  if (real && statSync(real).isDirectory()) return real
  throw new HandshakeError(
    'DIRECTORY_NOT_FOUND',
    path ? `The directory ${path} does not exist.` : 'The session does not say which directory it worked in.',
    'Pass --dir with the directory to carry on in.',
  )
}
