import { mkdirSync } from 'node:fs'
import { createRequire } from 'node:module'
import { join } from 'node:path'
import Database from 'better-sqlite3'
import { onTestFinished } from 'vitest'

type Row = Record<string, string | number | null>

/** A state.db with the documented columns of a schema version. It was not recorded from Hermes. */
export function hermesDatabase(folder: string, version: 27 | 33 = 33) {
  mkdirSync(folder, { recursive: true })
  const db = new Database(join(folder, 'state.db'))
  onTestFinished(() => void db.close())
  const newer = (columns: string) => (version === 33 ? columns : '')
  db.exec(`
    PRAGMA journal_mode = WAL;
    CREATE TABLE schema_version (version INTEGER);
    INSERT INTO schema_version VALUES (${version});
    CREATE TABLE sessions (
      id TEXT PRIMARY KEY, source TEXT NOT NULL, title TEXT UNIQUE, title_source TEXT, model TEXT, model_config TEXT,
      system_prompt TEXT, parent_session_id TEXT, end_reason TEXT, cwd TEXT, git_branch TEXT, origin_json TEXT,
      started_at REAL NOT NULL, ended_at REAL, last_activity_at REAL, message_count INTEGER, rewind_count INTEGER,
      input_tokens INTEGER DEFAULT 0, output_tokens INTEGER DEFAULT 0, cache_read_tokens INTEGER DEFAULT 0,
      cache_write_tokens INTEGER DEFAULT 0, estimated_cost_usd REAL, actual_cost_usd REAL
      ${newer(', created_source TEXT, transcript_revision INTEGER')});
    CREATE TABLE messages (
      id INTEGER PRIMARY KEY AUTOINCREMENT, session_id TEXT NOT NULL, role TEXT NOT NULL, timestamp REAL NOT NULL,
      content TEXT, api_content TEXT, tool_calls TEXT, tool_call_id TEXT, tool_name TEXT, finish_reason TEXT,
      reasoning TEXT, reasoning_content TEXT, codex_message_items TEXT, display_kind TEXT,
      active INTEGER DEFAULT 1, compacted INTEGER DEFAULT 0, _compressed_summary INTEGER DEFAULT 0
      ${newer(', display_order INTEGER, message_uid TEXT')});`)

  let clock = Date.now() / 1000 - 600
  function insert(table: string, row: Row) {
    const names = Object.keys(row)
    db.prepare(`INSERT INTO ${table} (${names}) VALUES (${names.map((name) => `@${name}`)})`).run(row)
  }

  function session(id: string, columns: Row = {}) {
    insert('sessions', { id, source: 'cli', started_at: clock, ...columns })
    const say = (role: string, content: string | null, more: Row = {}) =>
      insert('messages', { session_id: id, role, content, timestamp: ++clock, ...more })
    const turn = (prompt: string, reply: string) => {
      say('user', prompt)
      say('assistant', reply)
    }
    return { id, say, turn }
  }

  return { db, session }
}

/** Stands in for `hermes sessions import`, which keeps only text and joins neighbouring turns of one role. */
export const HERMES_STAND_IN = `#!${process.execPath}
const args = process.argv.slice(2)
if (args.includes('--help')) {
  console.log('usage: hermes sessions import [--from {claude,codex}] [path]')
  process.exit()
}
const Database = require(${JSON.stringify(createRequire(import.meta.url).resolve('better-sqlite3'))})
const db = new Database(process.env.HOME + '/.hermes/state.db')
const records = require('node:fs').readFileSync(args[4], 'utf8').trim().split('\\n').map((line) => JSON.parse(line))
const id = '20260101_000000_' + process.pid.toString(16)
db.prepare("INSERT INTO sessions (id, source, cwd, started_at) VALUES (?, 'claude-code', ?, ?)").run(id, records[0].cwd, Date.now() / 1000)
const turns = []
for (const { message, timestamp } of records) {
  if (turns.at(-1)?.role === message.role) turns.at(-1).content += '\\n\\n' + message.content.trim()
  else turns.push({ id, role: message.role, content: message.content.trim(), time: Date.parse(timestamp) / 1000 })
}
for (const turn of turns) {
  db.prepare('INSERT INTO messages (session_id, role, content, timestamp) VALUES (@id, @role, @content, @time)').run(turn)
}
console.log('✓ Imported Claude Code session as ' + id)
`
