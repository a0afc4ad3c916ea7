import { HandshakeError } from '@handshake/core/errors'
import { z } from 'zod'
import { markCheckpoint } from '../checkpoints/mark.ts'
import { omissionsOf } from '../model/snapshot.ts'
import { isoTime } from '../model/time.ts'
import { resolveSession } from '../sessions/resolve.ts'
import { snapshotOf } from '../store/checkpoints.ts'
import { TopicNotes, wantsTopic } from '../topics/notes.ts'
import { storeTopic } from '../topics/save.ts'
import { viewTopic } from '../topics/topics.ts'
import { operation, Reference } from './operation.ts'

export const checkpoint = operation({
  method: 'POST',
  summary: 'Mark this moment of a session, with a snapshot of its working tree',
  input: Reference.extend({
    title: z.string().max(1000).optional(),
    summary: z.string().max(100_000).optional(),
    decisions: z.array(z.string().max(100_000)).max(200).optional(),
    ...TopicNotes.shape,
  }),
  async run(app, { session: reference, cwd, ...notes }) {
    const session = await resolveSession(app, { session: reference, cwd })
    const saved = wantsTopic(notes) ? await storeTopic(app, session, notes) : undefined
    if (!saved && wantsTopic(notes)) {
      throw new HandshakeError(
        'SESSION_EMPTY',
        `Session ${session.id} has no work to hand off, so nothing was saved.`,
        'Say where the work stands with `--summary`, or leave out `--topic`.',
      )
    }
    const made = saved?.checkpoint ?? (await markCheckpoint(app, session, notes))
    const { id, title, summary, decisions, createdAt, problem } = made
    const tree = snapshotOf(app.db, made)
    return {
      id,
      sessionId: session.id,
      title,
      summary,
      decisions: decisions ?? [],
      createdAt: isoTime(createdAt),
      problem,
      /** Uncommitted files, and those of them that are only named. */
      files: tree?.changes.length ?? null,
      notStored: tree ? omissionsOf(tree) : [],
      handoff: saved ? { ...viewTopic(saved.topic), problems: saved.problems } : null,
    }
  },
})
