import { existsSync } from 'node:fs'
import { HandshakeError } from '@handshake/core/errors'
import type { Home } from '@handshake/core/home'
import { appendJournal, journalOf } from '../../handoff/attention/journal.ts'
import { renderBrief } from '../../handoff/brief.ts'
import { currentHandoff, type HandoffNeeds, redactedHandoff } from '../../handoff/gather.ts'
import { saveBrief } from '../../handoff/saved-briefs.ts'
import type { Capture } from '../../history/capture/capture.ts'
import type { Recorder } from '../../history/checkpoints/recorder.ts'
import { progressOf, type Unmerged } from '../../history/lanes/progress.ts'
import { siteOf } from '../../history/lanes/site.ts'
import type { LaneWatch } from '../../history/lanes/watch.ts'
import { readWork } from '../../history/lanes/work.ts'
import type { Lane } from '../../model/lane.ts'
import type { Session } from '../../model/session.ts'
import { text } from '../../system/git/branches.ts'
import { projectOf } from '../../system/git/project.ts'
import { gitIn } from '../../system/git/run.ts'
import type { Database } from '../../system/store/database.ts'
import { endLane, everySessionOfLane, liveLanes, setLaneBranch } from '../../system/store/lanes.ts'
import { unbindProcess } from '../../system/store/processes.ts'
import { updateSession } from '../../system/store/sessions.ts'
import { reportStatus } from '../../system/store/transitions.ts'
import { archiveJournal } from './journal-archive.ts'
import { JOURNAL_SOURCE, requireLane } from './open.ts'
import { stopAgent } from './stop.ts'
import { removeWorktree, requireClean } from './worktree.ts'

/** Unmerged work is worth a longer wait for git than a status is. */
const PATIENCE = 15_000

export interface KillNeeds extends HandoffNeeds {
  home: Home
  recorder: Recorder
  capture: Pick<Capture, 'refresh'>
  lanes: LaneWatch
}

export interface Killed extends Pick<Lane, 'name' | 'branch' | 'worktree'> {
  sessionId: string
  /** Paths. */
  handoff: string
  journal: string
  checkpoint: string
  /** Why the checkpoint has no snapshot. */
  problem: string | null
  worktreeRemoved: boolean
  unmerged: Unmerged | null
  /** What means this lane in a command. */
  reference: string
}

/** Saves a lane's work and then ends it. An ended lane can be killed again, to remove its worktree. */
export async function killLane(needs: KillNeeds, session: Session, alsoWorktree: boolean): Promise<Killed> {
  const { db, home, recorder, capture } = needs
  const { lane, own } = requireLane(db, session)
  const doomed = alsoWorktree && lane.worktree && existsSync(lane.worktree) ? lane.worktree : null
  if (doomed) {
    requireUnshared(db, lane, doomed)
    await requireClean(needs, doomed, siteOf(db, lane).reference)
  }

  const notes = { title: `Before ending ${lane.name}` }
  const { id: checkpoint, problem } = await recorder.record({ ...session, cwd: own.cwd }, 'manual', notes)
  const handoff = saveBrief(home, session.id, renderBrief(redactedHandoff(await currentHandoff(needs, session))))

  if (lane.endedAt === null) {
    await stopAgent(needs, lane.id)
    for (const each of everySessionOfLane(db, lane.id)) await capture.refresh(each)
    await db.lock.whenFree(() => {
      close(db, lane)
      appendJournal(db, own, JOURNAL_SOURCE, `Killed. The handoff is in ${handoff}.`)
    })
  }
  const journal = archiveJournal(home, lane, journalOf(db, session))
  const branch = doomed ? await keepTrackOfWork(needs, lane) : lane.branch
  if (doomed) await removeWorktree(needs, projectOf(doomed), doomed)

  const { name, worktree } = lane
  const worktreeRemoved = doomed !== null
  const watched = (await needs.lanes.look(true, PATIENCE)).find((each) => each.lane.id === lane.id)
  return {
    name,
    sessionId: session.id,
    branch,
    worktree,
    worktreeRemoved,
    handoff,
    journal,
    checkpoint,
    problem,
    unmerged: watched ? progressOf(watched, []).unmerged : null,
    reference: siteOf(db, lane).reference,
  }
}

/** Without its worktree a lane has only its branch. An agent may have gone on in one of its own making, which takes over. */
async function keepTrackOfWork({ db, env }: KillNeeds, lane: Lane): Promise<string | null> {
  const site = siteOf(db, lane)
  const work = await readWork(site, { env })
  if (!work?.branch || work.branch === lane.branch || work.committed.count === 0) return lane.branch
  const { branch, tip } = work
  const git = gitIn(site.project, { env })
  if (await text(git, 'for-each-ref', `--no-merged=${tip}`, `refs/heads/${lane.branch}`)) return lane.branch
  await db.lock.whenFree(() => setLaneBranch(db, lane.id, branch))
  return branch
}

function requireUnshared(db: Database, lane: Lane, path: string): void {
  const other = liveLanes(db).find(({ id, worktree }) => id !== lane.id && worktree === path)
  if (other)
    throw new HandshakeError('LANE_REFUSED', `The lane ${other.name} works in ${path}.`, 'Kill that one instead.')
}

function close(db: Database, { id }: Lane): void {
  const time = Date.now()
  db.transaction(() => {
    for (const session of everySessionOfLane(db, id)) {
      reportStatus(db, session, { status: 'stopped', time })
      updateSession(db, session)
      unbindProcess(db, session.id)
    }
    endLane(db, id, time)
  })
}
