import { wordingOf, wordsOfTopic } from '../../history/notes/read.ts'
import { sessionsSharingNotes } from '../../history/notes/sharing.ts'
import { clip, paragraphs } from '../../model/markdown.ts'
import { ageOf, type Note } from '../../model/note.ts'
import { oneLine } from '../../model/text.ts'
import { stillPending, type Topic, type TopicBody } from '../../model/topic.ts'
import { redact } from '../../system/redact/redact.ts'
import type { Database } from '../../system/store/database.ts'
import { sessionById } from '../../system/store/sessions.ts'
import { renderBody } from '../topics/body.ts'
import { currentNotes } from './current.ts'
import { renderTimeline } from './render.ts'
import { projectNotes, selectNotes } from './select.ts'

const BODY_BYTES = 11_000
const SCALES = [1, 0.5, 0.25, 0.1, 0.03]
const NOTES_SCALE = 0.6

/** A topic handoff in its place among the other notes of its thread and its project, redacted. */
export function renderAmongNotes(db: Database, topic: Topic): string {
  const session = topic.session ? sessionById(db, topic.session) : undefined
  const sessions = session && sessionsSharingNotes(db, session).map(({ id }) => id)
  const all = projectNotes(db, topic.project, sessions)
  const rest = withoutDisplaced(topic, all)
  const inBody = new Set(wordsOfTopic(rest).map(wordingOf))
  const chosen = selectNotes(db, all, { sessions, omits: (note) => inBody.has(wordingOf(note)) })
  const { body, notes } = redact({ body: rest, notes: chosen }).value
  const isOvertaken = notes.notes.some(({ time }) => Date.parse(time) > topic.savedAt)
  const text = paragraphs(
    isOvertaken &&
      `# As the handoff was saved, ${ageOf(topic.savedAt)}\n\nThe notes above are newer, and may replace its decisions or answer its blockers.`,
    fitted(body),
  )
  return renderTimeline(notes, [{ time: topic.savedAt, text }], NOTES_SCALE, session?.id)
}

/**
 * A decision or blocker belongs among the notes, in place of the handoff, where another note came between its own time
 * and the handoff's: it was edited in or written again later, or the handoff only repeats it.
 */
function withoutDisplaced({ body, savedAt, checkpoint }: Topic, notes: readonly Note[]): TopicBody {
  const written = new Set(wordsOfTopic(body).map(wordingOf))
  const current = currentNotes(notes)
  const others = current.filter(
    (note) => !written.has(wordingOf(note)) && !(checkpoint && note.checkpoint === checkpoint && note.time <= savedAt),
  )
  const isDisplaced = ({ time }: Note): boolean =>
    others.some((other) => (other.time - time) * (other.time - savedAt) < 0)
  const displaced = new Set(current.filter((note) => written.has(wordingOf(note)) && isDisplaced(note)).map(wordingOf))
  const kept = (texts: string[]): string[] => [
    ...new Set(texts.map((text) => (displaced.has(wordingOf({ text })) ? 'See the notes.' : text))),
  ]
  return { ...body, decisions: kept(body.decisions), blockers: kept(body.blockers) }
}

/** Every section shrinks alike until the whole fits. */
function fitted(body: TopicBody): string {
  let text = renderBody(body)
  for (const scale of SCALES) {
    if (Buffer.byteLength(text) <= BODY_BYTES) break
    const prose = (words: string): string => clip(words, 2000, scale)
    const list = (items: string[], count = 20): string[] => {
      const shown = items.slice(0, Math.ceil(count * scale)).map((item) => oneLine(item, 100 + 300 * scale))
      return items.length > shown.length ? [...shown, `… and ${items.length - shown.length} more`] : shown
    }
    text = renderBody({
      objective: prose(body.objective),
      state: prose(body.state),
      howToResume: prose(body.howToResume),
      progress: list(body.progress),
      background: list(body.background),
      files: list(body.files),
      uncommitted: list(body.uncommitted),
      commits: list(body.commits),
      other: prose(body.other),
      decisions: list(body.decisions, 40),
      blockers: list(body.blockers, 40),
      pending: list(stillPending(body), 100).map((item) => ({ text: item, done: false })),
    })
  }
  return text
}
