import { mkdirSync } from 'node:fs'
import { dirname, join } from 'node:path'
import Database from 'better-sqlite3'
import { onTestFinished } from 'vitest'
import { opencode } from '../../packages/daemon/src/system/agents/opencode/index.ts'
import { memoryStore } from './saved.ts'
import { scratchFolder } from './scratch.ts'

type Json = Record<string, unknown>

const TABLES = `
  CREATE TABLE session (id text PRIMARY KEY, parent_id text, slug text, directory text, title text, version text,
    revert text, permission text, time_created integer, time_updated integer, time_archived integer);
  CREATE TABLE message (id text PRIMARY KEY, session_id text, time_created integer, time_updated integer, data text);
  CREATE TABLE part (id text PRIMARY KEY, message_id text, session_id text, time_updated integer, data text);
  CREATE TABLE credential (secret text);
  CREATE INDEX message_order ON message (session_id, time_created, id);
  CREATE INDEX part_order ON part (message_id, id);`
const CHANGE_LOG = `
  CREATE TABLE event_sequence (aggregate_id text PRIMARY KEY, seq integer);
  CREATE TABLE event (aggregate_id text, seq integer, type text, data text);`

export const text = (words: string, extra: Json = {}) => ({ type: 'text', text: words, ...extra })
export const tool = (name: string, input: Json, state: Json, callID = 'call_1') => ({
  type: 'tool',
  tool: name,
  callID,
  state: { input, ...state },
})

/** A database that a test changes the way OpenCode does, with the real store to save it into. */
export function opencodeDatabase({ home = scratchFolder(), name = 'opencode.db', changeLog = true } = {}) {
  const env = { HOME: home }
  const path = join(home, '.local/share/opencode', name)
  mkdirSync(dirname(path), { recursive: true })
  const db = new Database(path)
  db.pragma('journal_mode = WAL')
  db.pragma('synchronous = OFF')
  db.exec(TABLES + (changeLog ? CHANGE_LOG : ''))
  onTestFinished(() => void db.close())
  const store = memoryStore()
  const run = (sql: string, ...values: unknown[]) => db.prepare(sql).run(...values)
  let clock = Date.now() - 3_600_000

  function session(id = 'ses_1', { title = 'A title', parent = null as string | null } = {}) {
    const sql = `INSERT INTO session VALUES (?, ?, 'slug', '/home/dev/app', ?, '1.19.5', NULL, NULL, ?, ?, NULL)`
    run(sql, id, parent, title, ++clock, clock)

    function log(type: string, data: Json = {}) {
      if (!changeLog) return
      run('INSERT OR REPLACE INTO event_sequence VALUES (?, ?)', id, ++clock)
      run('INSERT INTO event VALUES (?, ?, ?, ?)', id, clock, type, JSON.stringify(data))
    }

    function message(info: Json, parts: Json[], messageID = `msg_${clock}`) {
      const created = ++clock
      const part = (index: number, data: Json) => {
        const values = [`prt_${created}_${index}`, messageID, id, ++clock, JSON.stringify(data)]
        run('INSERT OR REPLACE INTO part VALUES (?, ?, ?, ?, ?)', ...values)
        log('message.part.updated.1', { part: { ...data, messageID } })
      }
      const update = (more: Json, completed?: number) => {
        const data = JSON.stringify({ ...info, time: { created, completed }, ...more })
        run('INSERT OR REPLACE INTO message VALUES (?, ?, ?, ?, ?)', messageID, id, created, ++clock, data)
        log('message.updated.1')
      }
      update({})
      for (const [index, data] of parts.entries()) part(index, data)
      const handle = {
        id: messageID,
        part,
        update,
        end(more: Json = { finish: 'stop' }) {
          update(more, clock)
          return handle
        },
      }
      return handle
    }

    const source = () => opencode.transcripts.find(env, id)
    const prompt = (...parts: Json[]) => message({ role: 'user' }, parts)
    const reply = (...parts: Json[]) => message({ role: 'assistant', modelID: 'own-model' }, parts)
    return {
      message,
      prompt,
      reply,
      source,
      save: () => store.save(opencode, source()),
      /** A prompt and its finished reply. Gives the prompt's id. */
      turn(words: string) {
        const asked = prompt(text(words))
        reply(text(`re: ${words}`)).end()
        return asked.id
      },
      set(column: 'title' | 'revert' | 'permission', value: string | null) {
        run(`UPDATE session SET ${column} = ?, time_updated = ? WHERE id = ?`, value, ++clock, id)
        log('session.updated.1')
      },
      deleteFrom(messageID: string) {
        run('DELETE FROM message WHERE session_id = ? AND id >= ?', id, messageID)
        log('message.removed.1')
      },
    }
  }

  return { env, path, db, store, session }
}
