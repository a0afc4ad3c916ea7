import { z } from 'zod'
import { driftIn, requireFiles } from '../checkpoints/latest.ts'
import { requireSnapshot, resolveCheckpoint, resolveMoment } from '../checkpoints/resolve.ts'
import { changesAt, timelineOf } from '../checkpoints/timeline.ts'
import { locateCheckpoint } from '../elsewhere/locate.ts'
import { worktreeRoot } from '../git/project.ts'
import { resolveSession } from '../sessions/resolve.ts'
import { keptOrigin } from '../store/origins.ts'
import { AbsolutePath, Count, Flag, operation, Reference } from './operation.ts'

const CheckpointReference = z.string().min(1).describe("A checkpoint's id, its prefix or its title.")

export const log = operation({
  method: 'GET',
  summary: "List a session's checkpoints, newest first, with what changed before each",
  input: Reference.extend({ limit: Count.min(1).optional(), offset: Count.optional() }),
  async run(app, { limit, offset, ...reference }) {
    const { id } = await resolveSession(app, reference)
    return timelineOf(app, id, { limit, offset })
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
  async run(app, { at, dir: chosen, patch, ...reference }) {
    const { session, checkpoint = requireFiles(app.db, session) } = await resolveMoment(app, reference, at)
    const { root } = requireSnapshot(app.db, checkpoint)
    // A copy that was made here of another machine's session says best where that work went on.
    const cwd = (!keptOrigin(app.db, session.id) && session.cwd) || reference.cwd
    const dir = (await locateCheckpoint(app, checkpoint, root, { dir: chosen, cwd })) ?? root
    const drift = await driftIn(app, checkpoint, { dir, patch })
    return { checkpoint: checkpoint.id, root: worktreeRoot(dir) ?? dir, ...drift }
  },
})

export const checkpointChanges = operation({
  method: 'GET',
  summary: 'Compare a checkpoint with the one before it, patch included',
  input: z.object({ checkpoint: CheckpointReference }),
  async run(app, input) {
    const checkpoint = resolveCheckpoint(app.db, input.checkpoint)
    return { checkpoint: checkpoint.id, changes: await changesAt(app, checkpoint) }
  },
})
