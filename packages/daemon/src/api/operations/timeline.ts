import { z } from 'zod'
import { driftIn, driftSince, requireFiles } from '../../history/checkpoints/latest.ts'
import { requireSnapshot, resolveCheckpoint, resolveMoment } from '../../history/checkpoints/resolve.ts'
import { changesAt, type TimelineNeeds, timelineOf } from '../../history/checkpoints/timeline.ts'
import type { DriftNeeds } from '../../history/drift/drift.ts'
import { locateCheckpoint } from '../../history/imported-projects/locate.ts'
import { ancestryOf } from '../../history/sessions/lineage.ts'
import { type LookupNeeds, resolveSession } from '../../history/sessions/resolve.ts'
import { worktreeRoot } from '../../system/git/project.ts'
import { keptOrigin } from '../../system/store/origins.ts'
import { AbsolutePath, Count, Flag, operation, Reference } from './operation.ts'

const CheckpointReference = z.string().min(1).describe("A checkpoint's id, its prefix or its title.")

export const log = operation({
  method: 'GET',
  summary: "List the checkpoints of a session's thread, newest first, with what changed before each",
  input: Reference.extend({ limit: Count.min(1).optional(), offset: Count.optional() }),
  async run(needs: LookupNeeds, { limit, offset, ...reference }) {
    return timelineOf(needs, await resolveSession(needs, reference), { limit, offset })
  },
})

export const diff = operation({
  method: 'GET',
  summary: 'Compare a checkpoint with the working tree now',
  input: Reference.extend({
    at: CheckpointReference.optional(),
    dir: AbsolutePath.optional().describe('A directory of the worktree to look at. Default: where it was taken.'),
    patch: Flag.optional().describe('Include a patch from the checkpoint to now.'),
  }),
  async run(needs: LookupNeeds & DriftNeeds, { at, dir: chosen, patch, ...reference }) {
    const { session, checkpoint = requireFiles(needs.db, session) } = await resolveMoment(needs, reference, at)
    const { root } = requireSnapshot(needs.db, checkpoint)
    // A copy that was made here of another machine's session says best where that work went on.
    const cwd = (!keptOrigin(needs.db, session.id) && session.cwd) || reference.cwd
    const dir = (await locateCheckpoint(needs, checkpoint, root, { dir: chosen, cwd })) ?? root
    const drift = await driftIn(needs, checkpoint, keptOrigin(needs.db, checkpoint.session), { dir, patch })
    return { checkpoint: checkpoint.id, root: worktreeRoot(dir) ?? dir, ...drift }
  },
})

export const checkpointChanges = operation({
  method: 'GET',
  summary: 'Compare a checkpoint with the one before it, patch included',
  input: z.object({ checkpoint: CheckpointReference }),
  async run(needs: TimelineNeeds, input) {
    const checkpoint = resolveCheckpoint(needs.db, input.checkpoint)
    return { checkpoint: checkpoint.id, changes: await changesAt(needs, checkpoint) }
  },
})

export const drift = operation({
  method: 'GET',
  summary: 'Say how the working tree differs from what a session last saw, or why that cannot be told',
  input: Reference,
  async run(needs: LookupNeeds & DriftNeeds, reference) {
    const session = await resolveSession(needs, reference)
    return driftSince(needs, ancestryOf(needs.db, session), { cwd: reference.cwd })
  },
})
