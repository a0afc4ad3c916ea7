import type { Config } from '../model/config/config.ts'
import { MARK } from '../model/marks.ts'
import { USAGE_LIMIT } from '../model/status.ts'
import { oneLine } from '../model/text.ts'
import { projectOf } from '../system/git/project.ts'
import { redact } from '../system/redact/redact.ts'
import type { Database } from '../system/store/database.ts'
import { listSessions, wasRestored } from '../system/store/session-queries.ts'
import { contextOf } from './context/load.ts'
import { projectAt } from './context/scope.ts'
import { labelOf } from './notes/render.ts'
import { projectNotes, selectNotes } from './notes/select.ts'
import type { TopicNeeds } from './topics/read-edits.ts'
import { activeTopics } from './topics/topics.ts'

const JUST_CUT_OFF = 12 * 3_600_000
const SESSIONS_LOOKED_AT = 5
const TOPICS_NAMED = 3
const NOTES_QUOTED = 15
const MESSAGES_READ = 3000

const quoted = (text: string): string => JSON.stringify(oneLine(redact(text).value, 80))

/** A few lines on the work that a new session in this directory could pick up. An agent is waiting, so it runs no git. */
export function startHint(needs: TopicNeeds & { config(): Config }, cwd: string): string | undefined {
  const { db, config, exclusion } = needs
  if (!config().hints.enabled || exclusion.covers(cwd)) return undefined

  const recent = listSessions(db, {
    project: projectOf(cwd),
    since: Date.now() - JUST_CUT_OFF,
    limit: SESSIONS_LOOKED_AT,
  })
  const cutOff = recent.find(({ id, statusReason }) => statusReason === USAGE_LIMIT && !wasRestored(db, id))
  const topics = activeTopics(needs, cwd).slice(0, TOPICS_NAMED)
  const lines = [
    cutOff &&
      `- The ${cutOff.agent} session ${quoted(cutOff.title ?? '')} hit a usage limit: restore_session with title "${cutOff.id}".`,
    topics.length > 0 && `- Active handoffs ${topics.map(({ name }) => quoted(name)).join(', ')}: resume_handoff.`,
    contextOf(db, projectAt(db, cwd)) && '- A shared project context: session_load_context.',
    ...noteLines(db, projectOf(cwd)),
  ].filter(Boolean)
  if (lines.length === 0) return undefined
  return [
    `${MARK} This project has earlier work on record. If the user wants to pick it up, use these handshake tools:`,
    ...lines,
  ].join('\n')
}

/** Quoted, so that a note cannot pass for an instruction. */
function noteLines(db: Database, project: string): string[] {
  const chosen = selectNotes(db, projectNotes(db, project), { newest: NOTES_QUOTED, messagesRead: MESSAGES_READ })
  const { notes, notesLeftOut } = redact(chosen).value
  const total = notes.length + notesLeftOut
  if (total === 0) return []
  const latest = notes.map((note) => `${labelOf(note)} ${quoted(note.text)}`).join('; ')
  const count = notesLeftOut > 0 ? `The latest ${notes.length} of ${total} notes` : 'The notes'
  return [`- ${count}, newest first, which resume_handoff gives at more length: ${latest}`]
}
