import { HandshakeError } from '@handshake/core/errors'
import type { Home } from '@handshake/core/home'
import { z } from 'zod'
import type { HandoffNeeds } from '../../handoff/gather.ts'
import { type SavedTopic, storeTopic } from '../../handoff/save-topic.ts'
import { TopicNotes, wantsTopic } from '../../handoff/topics/notes.ts'
import { type TopicView, viewTopic } from '../../handoff/topics/topics.ts'
import { type MarkNeeds, markCheckpoint } from '../../history/checkpoints/mark.ts'
import { resolveMoment } from '../../history/checkpoints/resolve.ts'
import { type LookupNeeds, resolveSession } from '../../history/sessions/resolve.ts'
import { omissionsOf } from '../../model/snapshot.ts'
import { oneLine } from '../../model/text.ts'
import { isoTime } from '../../model/time.ts'
import { snapshotOf } from '../../system/store/checkpoints.ts'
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
  async run(needs: LookupNeeds & HandoffNeeds & MarkNeeds & { home: Home }, { session: reference, cwd, ...notes }) {
    const session = await resolveSession(needs, { session: reference, cwd })
    const saved = wantsTopic(notes) ? await storeTopic(needs, session, notes) : undefined
    if (!saved && wantsTopic(notes)) {
      throw new HandshakeError(
        'SESSION_EMPTY',
        `Session ${session.id} has no work to hand off, so nothing was saved.`,
        'Say where the work stands with `--summary`, or leave out `--topic`.',
      )
    }
    const made = saved?.checkpoint ?? (await markCheckpoint(needs, session, notes))
    const { id, title, summary, decisions, createdAt, problem } = made
    const tree = snapshotOf(needs.db, made)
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
      handoff: saved ? viewSaved(saved, needs.home) : null,
    }
  },
})

export interface SavedTopicView extends TopicView {
  problems: string[]
  /** Its memory file, or else the database. */
  location: string
  firstStep: string
}

function viewSaved({ topic, problems }: SavedTopic, home: Home): SavedTopicView {
  const firstStep = oneLine(topic.body.howToResume, 400)
  return { ...viewTopic(topic), problems, location: topic.file ?? home.database, firstStep }
}

export const findCheckpoint = operation({
  method: 'GET',
  summary: "Say which checkpoint of a session's thread a restore's `at` would mean",
  input: Reference.extend({ at: z.string().min(1).describe("A checkpoint's id, its prefix or its title.") }),
  async run(needs: LookupNeeds, { at, ...reference }) {
    const { session, checkpoint } = await resolveMoment(needs, reference, at)
    return { id: checkpoint?.id, sessionId: session.id }
  },
})
