import type { App } from '../app.ts'
import type { Checkpoint } from '../model/checkpoint.ts'
import { isoTime } from '../model/time.ts'
import { stillPending, type Topic } from '../model/topic.ts'
import { topicsOfSession } from '../store/topics.ts'
import { readEdits } from '../topics/read-edits.ts'
import type { TopicState } from './handoff.ts'

/** The latest handoff of each topic that was saved at one of some checkpoints, unless it is archived. Newest first. */
export function topicsAt(app: App, checkpoints: readonly Checkpoint[]): TopicState[] {
  const manual = checkpoints.filter(({ kind }) => kind === 'manual')
  const saved = (): Topic[] =>
    [...new Set(manual.map(({ session }) => session))]
      .flatMap((session) => topicsOfSession(app.db, session))
      .filter(({ checkpoint }) => manual.some(({ id }) => id === checkpoint))
  for (const project of new Set(saved().map(({ project }) => project))) readEdits(app, project)

  return saved()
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
