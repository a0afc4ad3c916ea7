import { z } from 'zod'
import { requireSnapshot, resolveCheckpoint, resolveMoment } from '../checkpoints/resolve.ts'
import { changesAt, lastStanding, timelineOf } from '../checkpoints/timeline.ts'
import { driftOf } from '../drift/drift.ts'
import { resolveSession } from '../sessions/resolve.ts'
import { Count, Flag, operation, Reference } from './operation.ts'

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
    patch: Flag.optional().describe('Include a patch from the checkpoint to now.'),
  }),
  async run(app, { at, patch, ...reference }) {
    const { session, checkpoint = lastStanding(app.db, session) } = await resolveMoment(app, reference, at)
    const snapshot = requireSnapshot(app.db, checkpoint)
    return { checkpoint: checkpoint.id, root: snapshot.root, ...(await driftOf(app, snapshot, { patch })) }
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
