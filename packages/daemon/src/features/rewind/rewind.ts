import { readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { HandshakeError, messageOf, unlessMissing } from '@handshake/core/errors'
import { repositoriesNotHeld } from '../../history/checkpoints/held.ts'
import type { Recorder } from '../../history/checkpoints/recorder.ts'
import { requireSnapshot } from '../../history/checkpoints/resolve.ts'
import { arrivalOf, seeingCommits, waitingCommits } from '../../history/imported-projects/commits.ts'
import { locateCheckpoint, type Whereabouts } from '../../history/imported-projects/locate.ts'
import type { FinderNeeds } from '../../history/imported-projects/origin.ts'
import { recogniseProject } from '../../history/projects/recognise.ts'
import type { Checkpoint } from '../../model/checkpoint.ts'
import { digestOf } from '../../model/hash.ts'
import { below, joinSnapshots } from '../../model/repositories.ts'
import type { Snapshot } from '../../model/snapshot.ts'
import type { Exclusion } from '../../system/exclusion.ts'
import { refusal } from '../../system/git/refusal.ts'
import { validateSnapshot } from '../../system/git/validate-snapshot.ts'
import { recordBases } from '../../system/store/bases.ts'
import { addCheckpoint } from '../../system/store/checkpoints.ts'
import type { Database } from '../../system/store/database.ts'
import { addHeadMove, headMoveAfter } from '../../system/store/head-moves.ts'
import { keptOrigin } from '../../system/store/origins.ts'
import { sessionById } from '../../system/store/sessions.ts'
import { putSnapshot } from '../../system/store/snapshots.ts'
import type { LeftAlone } from './file-plan.ts'
import { type HeadMove, isStill, moveHead, planCheckout, planWayBack, requireFetched } from './head.ts'
import { linesOf, slotOf } from './index-plan.ts'
import { momentOf } from './moment.ts'
import { sessionsOpenIn } from './open-sessions.ts'
import { protectOwnWork, type Superseded, sparingOwnFiles } from './own-work.ts'
import { type Means, type Plan, planReturn } from './plan.ts'
import { inStagingFolder, type StagingFolder } from './staging-folder.ts'
import { naming, type Tree, treesToRewind } from './trees.ts'
import { limitsOnUndo, undoSnapshot } from './undo.ts'

export interface RewindNeeds extends FinderNeeds {
  recorder: Recorder
  exclusion: Pick<Exclusion, 'covers'>
}

export interface Rewinding {
  checkpoint: string
  root: string
  /** Null in a dry run, and for a checkout that has nothing to change. */
  undoCheckpoint: string | null
  /** `index` is a change to what is staged, and not to the file. */
  changes: { path: string; action: 'create' | 'overwrite' | 'delete' | 'index' }[]
  leftAlone: LeftAlone[]
  warnings: string[]
  /** Only a checkout and its undo move HEAD. */
  head?: HeadMove
  /** Names these changes, and the files that they replace. */
  fingerprint: string
}

interface Manner {
  dryRun?: boolean
  /** That of a dry run. Nothing is changed unless it still holds. */
  fingerprint?: string
  /** Also get onto the checkpoint's branch and commit, and replace no uncommitted work but this. */
  checkOut?: { superseded: Superseded; command: string }
}

/** Puts a worktree's files and index back as they were at a checkpoint, after saving them as they are. */
export async function rewindTo(
  needs: RewindNeeds,
  checkpoint: Checkpoint,
  { dryRun, checkOut, fingerprint, ...whereabouts }: Whereabouts & Manner = {},
): Promise<Rewinding> {
  await recogniseProject(needs, sessionById(needs.db, checkpoint.session)?.project)
  const snapshot = requireSnapshot(needs.db, checkpoint)
  const dir = await locateCheckpoint(needs, checkpoint, snapshot.root, whereabouts)
  const commits = dir ? await waitingCommits(needs, keptOrigin(needs.db, checkpoint.session), snapshot, dir) : undefined
  if (!commits) return rewindTree(needs, checkpoint, snapshot, { dir, dryRun, checkOut, fingerprint })

  // A rehearsal comes first, so that a refusal leaves the commits out as well.
  let outcome = await seeingCommits(needs, commits, (needs) =>
    rewindTree(needs, checkpoint, snapshot, { dir, dryRun: true, checkOut, fingerprint }),
  )
  if (!dryRun) {
    await commits.bring()
    outcome = await rewindTree(needs, checkpoint, snapshot, { dir, checkOut, fingerprint })
  }
  if (checkOut) return outcome
  const how = `To get onto them afterwards: \`git switch -c NAME && git reset --soft ${commits.base}\`.`
  return { ...outcome, warnings: [...outcome.warnings, arrivalOf(commits, how)] }
}

async function rewindTree(
  needs: RewindNeeds,
  checkpoint: Checkpoint,
  snapshot: Snapshot,
  { dir, dryRun, checkOut, fingerprint: previewed }: Manner & { dir?: string },
): Promise<Rewinding> {
  const { db, env, recorder } = needs
  const { root, trees, leftAlone: skipped } = await treesToRewind(needs, snapshot, dir)
  for (const { path, repository, target } of trees) {
    if (checkOut) await requireFetched(repository.git, target)
    await naming(path, () => validateSnapshot(repository.git, target))
  }
  const repositories = trees.map(({ repository }) => repository)
  // They are there from before the first write until after the last.
  const journals = repositories.map(({ gitFolder }) => join(gitFolder, 'handshake-unfinished-rewind'))
  const notHeld = repositoriesNotHeld(db, checkpoint, snapshot)

  async function planTree(means: Means, staging: StagingFolder, tree: Tree): Promise<Planned> {
    const route = checkOut
      ? await checkoutRoute(means, staging, tree.target, checkOut.superseded)
      : await rewindRoute(means, staging, tree.target, checkpoint)
    return { ...tree, ...route, present: await undoSnapshot(means, staging, route.plan) }
  }

  async function carryOut(planned: Planned[]): Promise<Rewinding> {
    const alone = planned.find(({ path }) => path === '')
    const head = alone?.head
    const unfinished = journals.map((journal) => unlessMissing(() => readFileSync(journal, 'utf8'))).find(Boolean)
    const warnings = [
      ...(unfinished ? [`An earlier rewind was interrupted. ${unfinished}`] : []),
      ...agentsAtWork(db, root, trees),
      ...planned.flatMap(({ path, cautions }) => cautions.map((caution) => (path ? `${path}: ${caution}` : caution))),
      ...notHeld.map(({ path }) => `What the session changed in ${path} stays: its earlier state was not saved.`),
    ]
    const changes = planned.flatMap(({ path, plan }) => below(path, changesOf(plan)))
    const leftAlone = [...notHeld, ...skipped, ...planned.flatMap(({ path, plan }) => below(path, plan.leftAlone))]
    const fingerprint = digestOf([checkpoint.id, root, changes, head, planned.map(({ plan }) => replacedBy(plan))])
    if (previewed !== undefined && previewed !== fingerprint)
      throw refusal('the files are no longer as the preview found them.', 'Look at a new preview, and confirm that.')
    const outcome = { checkpoint: checkpoint.id, root, changes, leftAlone, warnings, head, fingerprint }
    const isDone = checkOut && !head && changes.length === 0 && !unfinished
    if (isDone && !dryRun) recordBases(db, root, checkpoint)
    if (dryRun || isDone) return { ...outcome, undoCheckpoint: null }

    const writes: (() => Promise<void>)[] = []
    for (const { path, plan } of planned) writes.push(await naming(path, plan.prepare))
    const present = alone?.present ?? joinSnapshots(root, new Map(planned.map((each) => [each.path, each.present])))
    const undo = await saveUndo(db, checkpoint, present, head)
    const command = `\`${checkOut?.command ?? `handshake rewind ${checkpoint.id}`}${dir ? ' --dir DIR' : ''}\``
    // A second attempt starts from a half-changed tree, so only the first one's checkpoint undoes it all.
    const first = unfinished?.startsWith(command) ? /(\w+)` undoes it/.exec(unfinished)?.[1] : undefined
    const ways = `${command} finishes it, and \`handshake rewind ${first ?? undo.id}\` undoes it.`
    for (const journal of journals) writeFileSync(journal, ways)
    try {
      for (const write of writes) await write()
      if (alone && head) await moveHead(alone.repository.git, head)
    } catch (error) {
      throw new HandshakeError('REWIND_INTERRUPTED', `The rewind stopped halfway: ${messageOf(error)}.`, ways)
    }
    for (const journal of journals) rmSync(journal)
    recordBases(db, root, checkpoint)
    return { ...outcome, undoCheckpoint: (checkOut && first) ?? undo.id }
  }

  /** Every tree is planned, and its staging folder kept open, before any is written. */
  function planFrom(means: Means, planned: Planned[]): Promise<Rewinding> {
    const tree = trees[planned.length]
    if (!tree) return carryOut(planned)
    return inStagingFolder(tree.repository, 'handshake-rewind', async (staging) =>
      planFrom(means, [...planned, await naming(tree.path, () => planTree(means, staging, tree))]),
    )
  }

  const roots = repositories.map(({ root }) => root)
  return recorder.exclusively(roots, (limits) => planFrom({ db, env, limits }, []))
}

interface Planned extends Tree, Route {
  /** What the undo goes back to. */
  present: Snapshot
}

interface Route {
  plan: Plan
  head: HeadMove | undefined
  cautions: string[]
}

async function rewindRoute(means: Means, staging: StagingFolder, target: Snapshot, { id }: Checkpoint): Promise<Route> {
  const plan = await planReturn(means, staging, await momentOf(staging.git, target))
  const present = plan.present.snapshot
  const after = headMoveAfter(means.db, id)
  const head = after && (await planWayBack(staging, present, target, after.moved))
  if (head && !isStill(head)) return { plan, head, cautions: notPutBack({ ...present, ...head.to }, target) }
  return {
    plan,
    head: undefined,
    cautions: [...notPutBack(present, target), ...limitsOnUndo(plan, target, means.limits)],
  }
}

async function checkoutRoute(
  means: Means,
  staging: StagingFolder,
  target: Snapshot,
  superseded: Superseded,
): Promise<Route> {
  const moment = await momentOf(staging.git, target)
  const plan = await planReturn(means, staging, moment, {
    amend: (present) => sparingOwnFiles(present, moment, superseded),
  })
  const head = await planCheckout(staging, plan.present.snapshot, target)
  return { plan, head: isStill(head) ? undefined : head, cautions: protectOwnWork(plan, target, superseded) }
}

async function saveUndo(
  db: Database,
  { id, session }: Checkpoint,
  present: Snapshot,
  move?: HeadMove,
): Promise<Checkpoint> {
  const snapshot = await putSnapshot(db, present)
  const head = sessionById(db, session)?.head ?? null
  const notes = { title: `Before rewinding to ${id}`, summary: null, decisions: null }
  // Other commits may be lost with the power. This one waits for the disk, and takes those before it along.
  const usual = db.connection.pragma('synchronous', { simple: true })
  db.connection.pragma('synchronous = FULL')
  try {
    return db.transaction(() => {
      const undo = addCheckpoint(db, {
        session,
        kind: 'undo',
        head,
        createdAt: Date.now(),
        snapshot,
        problem: null,
        ...notes,
      })
      if (move) addHeadMove(db, undo.id, move.moved)
      return undo
    })
  } finally {
    db.connection.pragma(`synchronous = ${usual}`)
  }
}

function changesOf({ files, restaged }: Plan): Rewinding['changes'] {
  const actions = new Map<string, Rewinding['changes'][number]['action']>(restaged.map((path) => [path, 'index']))
  for (const { path, before, after } of files.steps)
    actions.set(path, after ? (before ? 'overwrite' : 'create') : 'delete')
  return Array.from(actions, ([path, action]) => ({ path, action })).sort((a, b) => (a.path < b.path ? -1 : 1))
}

function replacedBy({ present, files, restaged }: Plan): unknown[] {
  return [
    present.snapshot.head,
    files.steps.map(({ before }) => [before?.hash, before?.mode]),
    restaged.map((path) => linesOf(slotOf(present, path))),
  ]
}

function agentsAtWork(db: Database, root: string, trees: readonly Tree[]): string[] {
  return sessionsOpenIn(db, root, trees)
    .filter(({ status }) => status === 'running' || status === 'waiting')
    .map(({ id, agent, status }) => `Session ${id} (${agent}) is ${status} in this tree, and may change files again.`)
}

function notPutBack(present: Snapshot, target: Snapshot): string[] {
  const unlisted = new Set([...present.unlisted, ...target.unlisted].map(({ folder }) => folder || './'))
  return [
    present.head !== target.head &&
      'HEAD has moved since the checkpoint and stays where it is. The files come back as uncommitted changes.',
    present.operation && `A git ${present.operation} is in progress, and stays so.`,
    target.operation &&
      target.operation !== present.operation &&
      `The git ${target.operation} that was in progress is not resumed: only its files and index come back.`,
    ...Array.from(unlisted, (folder) => `Untracked files in ${folder} that were too many to name are left alone.`),
  ].filter((warning) => typeof warning === 'string')
}
