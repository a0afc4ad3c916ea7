import { z } from 'zod'
import { markCheckpoint } from '../checkpoints/mark.ts'
import { omissionsOf } from '../model/snapshot.ts'
import { resolveSession } from '../sessions/resolve.ts'
import { isoTime } from '../sessions/view.ts'
import { readSnapshot } from '../store/snapshots.ts'
import { operation, Reference } from './operation.ts'

export const checkpoint = operation({
  method: 'POST',
  summary: 'Mark this moment of a session, with a snapshot of its working tree',
  input: Reference.extend({
    title: z.string().max(1000).optional(),
    summary: z.string().max(100_000).optional(),
    decisions: z.array(z.string().max(100_000)).max(200).optional(),
  }),
  async run(app, { session: reference, cwd, ...notes }) {
    const session = await resolveSession(app, { session: reference, cwd })
    const { id, title, summary, decisions, createdAt, snapshot, problem } = await markCheckpoint(app, session, notes)
    const tree = snapshot === null ? undefined : readSnapshot(app.db, snapshot)
    return {
      ...{
        id,
        sessionId: session.id,
        title,
        summary,
        decisions: decisions ?? [],
        createdAt: isoTime(createdAt),
        problem,
      },
      /** Uncommitted files, and those of them that are only named. */
      files: tree?.changes.length ?? null,
      notStored: tree ? omissionsOf(tree) : [],
    }
  },
})
