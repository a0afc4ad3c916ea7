import { sessionsSharingNotes } from '../../history/notes/sharing.ts'
import type { Ancestry, Conversation } from '../../history/sessions/lineage.ts'
import { threadOf } from '../../history/sessions/threads.ts'
import type { Checkpoint } from '../../model/checkpoint.ts'
import type { Note } from '../../model/note.ts'
import { isoTime } from '../../model/time.ts'
import { stillPending } from '../../model/topic.ts'
import type { Database } from '../../system/store/database.ts'
import { topicHandoffs } from '../../system/store/notes.ts'
import type { Handoff, TopicState } from '../handoff.ts'
import { type Notes, projectNotes, selectNotes } from './select.ts'

const JOURNAL_ENTRIES = 5

/** What was written for a session's next agent. The other fields repeat the thread's own notes, by kind. */
export type Written = Notes & Pick<Handoff, 'journal' | 'topics' | 'decisions'>

export interface Viewpoint {
  /** The moment to describe. By default, the present. */
  at?: Checkpoint
  /** Leaves out what was written in the project's other threads. */
  threadOnly?: boolean
}

/** `along` are the checkpoints of the conversation: a fork does not see those that its origin made after it had left. */
export function writtenFor(
  db: Database,
  { session, lineage, legs }: Pick<Ancestry, 'session' | 'lineage'> & Pick<Conversation, 'legs'>,
  along: readonly Checkpoint[],
  { at, threadOnly }: Viewpoint,
): Written {
  const thread = threadOf(db, session)
  const sessions = sessionsSharingNotes(db, session, thread).map(({ id }) => id)
  const origins = lineage.map(({ id }) => id).filter((id) => !thread.sessions.some((each) => each.id === id))
  const passed = new Set(along.map(({ id }) => id))
  const isOwn = (note: Pick<Note, 'session'>): boolean => sessions.includes(note.session ?? '')

  function isHidden(note: Pick<Note, 'session' | 'checkpoint' | 'source' | 'time'>): boolean {
    if (note.checkpoint && passed.has(note.checkpoint)) return false
    if (at) return note.source !== 'context' && note.time > at.createdAt
    if (note.checkpoint && origins.includes(note.session ?? '')) return true
    return !!threadOnly && note.source !== 'context' && !isOwn(note)
  }

  const notes = projectNotes(db, session.project, sessions)
    .filter((note) => !isHidden(note))
    // The session that an undo left behind still has those turns.
    .map((note) => (note.source === 'checkpoint' && passed.has(note.name) ? { ...note, closed: false } : note))
  const own = notes.filter((note) => isOwn(note) && !note.closed)
  const saved = topicHandoffs(db, { sessions })
  return {
    ...selectNotes(db, notes, {
      sessions,
      topics: saved.map(({ slug }) => slug),
      redacts: legs.map((leg) => leg.session.id),
    }),
    journal: own
      .filter(({ source }) => source === 'journal')
      .slice(0, JOURNAL_ENTRIES)
      .reverse()
      .map(({ time, name, text }) => ({ time: isoTime(time), source: name, text })),
    decisions: own
      .filter(({ source, kind }) => source === 'checkpoint' && kind === 'decision')
      .sort((a, b) => a.time - b.time)
      .map(({ text }) => text),
    topics: saved
      .filter((topic) => !isHidden({ ...topic, source: 'handoff', time: topic.savedAt }))
      .filter(
        ({ slug, status }, index, all) =>
          status !== 'archived' && all.findIndex((each) => each.slug === slug) === index,
      )
      .map(({ name, savedAt, body }): TopicState => {
        const { objective, state, blockers, background, howToResume } = body
        const pending = stillPending(body)
        return { topic: name, savedAt: isoTime(savedAt), objective, state, pending, blockers, background, howToResume }
      }),
  }
}
