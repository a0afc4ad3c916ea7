import { dirname } from 'node:path'
import type Database from 'better-sqlite3'
import { type Connection, sessionQueries } from '../database.ts'
import { type Json, objectIn } from '../json.ts'
import { TAIL } from '../pass.ts'
import { outputFolder, type Place, type Rows } from './rows.ts'

const LAST_MESSAGES = `
  SELECT id, time_updated FROM message WHERE session_id = s.id ORDER BY time_created DESC, id DESC LIMIT ${TAIL}`
const LATEST_LOGGED = 'SELECT aggregate_id FROM event ORDER BY rowid DESC LIMIT 500'
const LATEST_UPDATED = 'SELECT id FROM session ORDER BY time_updated DESC LIMIT 10'

export const sessions = sessionQueries({
  // From index lookups alone. Imports write no events, so the last messages are stamped as well.
  select: ({ hasLog }) => `
    SELECT s.id, s.parent_id AS parent,
      max(s.time_updated, coalesce((SELECT max(time_created) FROM message WHERE session_id = s.id), 0)) AS updated,
      json_array(
        s.time_updated, s.directory, length(s.revert),
        (
          SELECT json_array(count(*), max(m.id), sum(m.time_updated), sum(p.time_updated))
          FROM (${LAST_MESSAGES}) m LEFT JOIN part p ON p.message_id = m.id
        ),
        ${hasLog ? '(SELECT seq FROM event_sequence WHERE aggregate_id = s.id)' : 'NULL'}
      ) AS stamp
    FROM session s`,
  // No time column is indexed, but each table's newest rows are at its end.
  latestIds: ({ hasLog }) => `
    SELECT * FROM (${hasLog ? LATEST_LOGGED : LATEST_UPDATED})
    UNION SELECT * FROM (SELECT session_id FROM part ORDER BY rowid DESC LIMIT 50)
    UNION SELECT * FROM (SELECT session_id FROM message ORDER BY rowid DESC LIMIT 20)
    UNION SELECT * FROM (SELECT id FROM session ORDER BY rowid DESC LIMIT 10)`,
  sideFolder: (database) => outputFolder(dirname(database)),
})

interface SessionRow {
  id: string
  parent_id: string | null
  slug: string
  directory: string
  title: string
  version: string
  revert: string | null
  permission: string | null
  agent?: string | null
  model?: string | null
  time_created: number
  time_archived: number | null
}

/** The columns that are copied. The others are running totals, or belong to sharing and to this machine's projects. */
function sessionInfo(row: SessionRow): Json {
  return {
    id: row.id,
    parentID: row.parent_id ?? undefined,
    slug: row.slug,
    directory: row.directory,
    title: row.title,
    version: row.version,
    agent: row.agent ?? undefined,
    model: row.model ? objectIn(row.model) : undefined,
    revert: row.revert ? objectIn(row.revert) : undefined,
    permission: row.permission ? objectIn(`{"rules":${row.permission}}`).rules : undefined,
    time: { created: row.time_created, archived: row.time_archived ?? undefined },
  }
}

export function databaseRows({ db, hasLog }: Connection): Rows {
  const session = db.prepare<[string], SessionRow>('SELECT * FROM session WHERE id = ?')
  const message = db.prepare<[string, string], { data: string }>(
    'SELECT data FROM message WHERE id = ? AND session_id = ?',
  )
  const parts = db.prepare<[string], { id: string; data: string }>(
    'SELECT id, data FROM part WHERE message_id = ? ORDER BY id',
  )
  const next = db.prepare<[string, number, string], Place>(`
    SELECT time_created AS time, id FROM message
    WHERE session_id = ? AND (time_created, id) > (?, ?)
    ORDER BY time_created, id LIMIT 1`)
  const previous = db.prepare<[string, number, string], Place>(`
    SELECT time_created AS time, id FROM message
    WHERE session_id = ? AND (time_created, id) < (?, ?)
    ORDER BY time_created DESC, id DESC LIMIT 1`)

  return {
    session(sessionID) {
      const row = session.get(sessionID)
      return row && sessionInfo(row)
    },
    message(sessionID, id) {
      const row = message.get(id, sessionID)
      if (!row) return undefined
      return {
        info: { ...objectIn(row.data), id, sessionID },
        parts: parts.all(id).map((part) => ({ ...objectIn(part.data), id: part.id, sessionID, messageID: id })),
      }
    },
    next: (sessionID, place) => next.get(sessionID, place?.time ?? Number.MIN_SAFE_INTEGER, place?.id ?? ''),
    previous: (sessionID, place) => previous.get(sessionID, place.time, place.id),
    edits: (sessionID, since) => (hasLog ? loggedEdits(db, sessionID, since) : { ids: [] }),
  }
}

function loggedEdits(db: Database.Database, sessionId: string, since: number | undefined): ReturnType<Rows['edits']> {
  const latest = db.prepare<[string], number>('SELECT seq FROM event_sequence WHERE aggregate_id = ?').pluck()
  const reached = latest.get(sessionId) ?? -1
  if (since === undefined || since >= reached) return { ids: [], reached }
  // Pruning only marks old output as hidden from the model, which is no reason to store it again.
  const edited = db.prepare<[string, number], string>(`
    SELECT DISTINCT data ->> '$.part.messageID' FROM event
    WHERE aggregate_id = ? AND type = 'message.part.updated.1' AND seq > ?
      AND json_valid(data) AND data ->> '$.part.state.time.compacted' IS NULL`)
  return { ids: edited.pluck().all(sessionId, since), reached }
}
