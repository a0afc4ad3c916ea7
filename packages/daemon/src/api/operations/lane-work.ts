import { z } from 'zod'
import { JOURNAL_SOURCE, requireLane } from '../../features/lanes/open.ts'
import { appendJournal } from '../../handoff/attention/journal.ts'
import type { DriftNeeds } from '../../history/drift/drift.ts'
import { changesOf, requireWork } from '../../history/lanes/changes.ts'
import { isFinished, progressOf } from '../../history/lanes/progress.ts'
import { siteOf } from '../../history/lanes/site.ts'
import type { LaneWatch } from '../../history/lanes/watch.ts'
import { type LookupNeeds, resolveSession, type SessionReference } from '../../history/sessions/resolve.ts'
import { currentOfLane } from '../../history/sessions/threads.ts'
import { liveLanes } from '../../system/store/lanes.ts'
import { Flag, operation, Reference } from './operation.ts'

type Needs = LookupNeeds & DriftNeeds & { lanes: LaneWatch }

async function lookAtLane(needs: Needs, reference: SessionReference, fresh?: boolean) {
  const { db, lanes } = needs
  const { lane } = requireLane(db, await resolveSession(needs, reference))
  const site = siteOf(db, lane)
  const [work, others] = await Promise.all([requireWork(needs, site), lanes.look(fresh)])
  const view = {
    id: lane.id,
    lane: lane.name,
    reference: site.reference,
    project: site.project,
    worktree: lane.worktree && site.directory,
    laneBranch: lane.branch,
    target: work.target?.name ?? null,
    base: work.committed.base,
    merged: isFinished({ work }),
    working: liveLanes(db).some(
      (each) => each.worktree === lane.worktree && currentOfLane(db, each)?.status === 'running',
    ),
    ended: lane.endedAt !== null,
    ...progressOf({ ...site, work }, others),
  }
  return { site, work, view }
}

const Fresh = Flag.optional().describe('Look at the other lanes again, even if that was done in the last seconds.')

export const laneWork = operation({
  method: 'GET',
  summary: "Say where a lane's work is, where it began, and how much of it is not merged",
  input: Reference.extend({ fresh: Fresh }),
  run: async (needs: Needs, { fresh, ...reference }) => (await lookAtLane(needs, reference, fresh)).view,
})

export const laneDiff = operation({
  method: 'GET',
  summary: 'Compare where a lane began with all of its work, committed or not',
  input: Reference.extend({ patch: Flag.optional().describe('Include a patch from its base to now.'), fresh: Fresh }),
  async run(needs: Needs, { patch, fresh, ...reference }) {
    const { site, work, view } = await lookAtLane(needs, reference, fresh)
    return { ...view, root: site.directory ?? site.project, ...(await changesOf(needs, site, work, patch)) }
  },
})

export const laneMerged = operation({
  method: 'POST',
  summary: "Note in a lane's journal that the caller has merged its work",
  input: z.object({
    session: z.string().min(1),
    target: z.string().min(1),
    commit: z.string().regex(/^[\da-f]{40,64}$/),
  }),
  async run(needs: Needs, { session, target, commit }) {
    const { own } = requireLane(needs.db, await resolveSession(needs, { session }))
    needs.lanes.expire()
    const text = `Merged into ${target} as ${commit.slice(0, 7)}.`
    return needs.db.lock.whenFree(() => appendJournal(needs.db, own, JOURNAL_SOURCE, text))
  },
})
