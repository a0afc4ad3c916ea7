import { statSync } from 'node:fs'
import { join } from 'node:path'
import type Database from 'better-sqlite3'
import { parseTime, plausibleTime } from '../../model/time.ts'
import type { Stray, StraySearch } from './agent.ts'
import { entriesOf } from './native-files.ts'
import { withSnapshot } from './sqlite-file.ts'

/** One may be a second copy of a prompt that is read, written a moment later. */
const UNREAD_PROMPTS = 2
const LAST_ROWS = 500
const SESSION_COLUMN = /^(session|thread|conversation)_?id$/i
const TIME_COLUMN = /^(time|timestamp|ts)$|creat/i
const PROMPT = /^user(Message)?$|"(role|type)":\s*"user"/
/** Prompts wait there until the agent gets to them. */
const QUEUE_TABLE = /inbox|input|queue|pending/

type Row = Record<string, unknown>

interface Prompt {
  place: string
  nativeId: string
  time: number
}

/** The databases of a folder whose names match. */
export function databasesIn(folder: string, name: RegExp): string[] {
  return entriesOf(folder)
    .filter((entry) => name.test(entry.name) && /\.(db|sqlite3?)$/.test(entry.name))
    .map((entry) => join(folder, entry.name))
}

/**
 * The tables that hold prompts which are newer than all that can be found of their sessions. Tables are told by their
 * columns, since their names are what changes, and one without a session and a time is never read.
 */
export function* strayRows(databases: readonly string[], { after, find }: StraySearch): Generator<Stray> {
  function isUnread({ nativeId, time }: Prompt): boolean {
    try {
      return (find(nativeId)?.updatedAt ?? 0) < time
    } catch (error) {
      if (error instanceof Error && /no such (table|column)/.test(error.message)) return true
      throw error
    }
  }

  for (const path of databases.filter((each) => lastWrite(each) > after)) {
    const tables = withSnapshot(path, (db) => tablesOf(db).map((table) => promptsIn(db, table, after))) ?? []
    for (const prompts of tables) {
      const unread = prompts.filter(isUnread)
      const [latest] = unread
      if (latest && unread.length >= UNREAD_PROMPTS) yield { place: latest.place, time: latest.time }
    }
  }
}

/** An empty log is one that a reader made. */
function lastWrite(database: string): number {
  const files = [database, `${database}-wal`].flatMap((path) => statSync(path, { throwIfNoEntry: false }) ?? [])
  return Math.max(...files.map(({ size, mtimeMs }) => (size > 0 ? mtimeMs : 0)))
}

interface Table {
  name: string
  hasRowid: number
}

function tablesOf(db: Database.Database): Table[] {
  return db
    .prepare<[], Table>(`SELECT name, NOT wr AS hasRowid FROM pragma_table_list WHERE type = 'table'`)
    .all()
    .filter(({ name }) => !QUEUE_TABLE.test(name))
}

/** Newest first. */
function promptsIn(db: Database.Database, { name, hasRowid }: Table, after: number): Prompt[] {
  const columns = db.prepare<[string], string>('SELECT name FROM pragma_table_info(?)').pluck().all(name)
  const session = columns.find((column) => SESSION_COLUMN.test(column))
  const created = columns.find((column) => TIME_COLUMN.test(column))
  if (!session || !created) return []

  const prompts: Prompt[] = []
  const order = hasRowid ? 'rowid' : quoted(created)
  const rows = db.prepare<[], Row>(`SELECT * FROM ${quoted(name)} ORDER BY ${order} DESC LIMIT ${LAST_ROWS}`)
  for (const row of rows.iterate()) {
    const time = timeIn(row[created]) ?? 0
    if (time <= after) break
    if (time <= Date.now() && Object.values(row).some((value) => typeof value === 'string' && PROMPT.test(value)))
      prompts.push({ place: `${db.name} (table ${name})`, nativeId: String(row[session]), time })
  }
  return prompts
}

function timeIn(value: unknown): number | undefined {
  return typeof value === 'number' ? (plausibleTime(value) ?? plausibleTime(value * 1000)) : parseTime(value)
}

function quoted(name: string): string {
  return `"${name.replaceAll('"', '""')}"`
}
