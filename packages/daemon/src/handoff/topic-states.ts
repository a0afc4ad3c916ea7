import { lineageOf } from '../history/sessions/lineage.ts'
import type { Checkpoint } from '../model/checkpoint.ts'
import type { Session } from '../model/session.ts'
import { isoTime } from '../model/time.ts'
import { stillPending, type Topic } from '../model/topic.ts'
import type { Database } from '../system/store/database.ts'
import { topicsOfSession } from '../system/store/topics.ts'
import type { TopicState } from './handoff.ts'
import { readEdits, type TopicNeeds } from './topics/read-edits.ts'

/** The topic handoffs that were saved at one of some checkpoints. */
function topicsSavedAt(db: Database, checkpoints: readonly Checkpoint[]): Topic[] {
  const manual = checkpoints.filter(({ kind }) => kind === 'manual')
  return [...new Set(manual.map(({ session }) => session))]
    .flatMap((session) => topicsOfSession(db, session))
    .filter(({ checkpoint }) => manual.some(({ id }) => id === checkpoint))
}

/** The latest handoff of each topic that was saved at one of some checkpoints, unless it is archived. Newest first. */
export function topicsAt(db: Database, checkpoints: readonly Checkpoint[]): TopicState[] {
  return topicsSavedAt(db, checkpoints)
    .sort((a, b) => b.savedAt - a.savedAt)
    .filter(
      ({ slug, status }, index, all) => status !== 'archived' && all.findIndex((each) => each.slug === slug) === index,
    )
    .map(({ name, savedAt, body }) => {
      const { objective, state, blockers, background, howToResume } = body
      const pending = stillPending(body)
      return { topic: name, savedAt: isoTime(savedAt), objective, state, pending, blockers, background, howToResume }
    })
}

/** Saves what people have written in the memory files of a conversation's topic handoffs. */
export function saveTopicEdits(needs: TopicNeeds, session: Session): void {
  const topics = lineageOf(needs.db, session).flatMap(({ id }) => topicsOfSession(needs.db, id))
  for (const project of new Set(topics.map(({ project }) => project))) readEdits(needs, project)
}
