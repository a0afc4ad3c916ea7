import Database from 'better-sqlite3'
import { onTestFinished } from 'vitest'
import { opencode } from '../../packages/daemon/src/system/agents/opencode/index.ts'
import { plantFixture } from './fixtures.ts'
import { memoryStore } from './saved.ts'
import { scratchFolder } from './scratch.ts'

type Json = Record<string, unknown>

export const text = (words: string) => ({ type: 'text', text: words })
export const call = (name: string, input: unknown, state: Json, id = 'call_1') => ({
  type: 'tool',
  id,
  name,
  state: { status: 'completed', input, ...state },
})

/** The real tables of OpenCode 2.x, empty, which a test changes the way OpenCode does, with the real store to save into. */
export function opencode2Database(home = scratchFolder()) {
  const env = { HOME: home }
  const { path } = plantFixture(home, 'opencode', 'v2-usage-limit')
  const db = new Database(path)
  onTestFinished(() => void db.close())
  db.exec('PRAGMA synchronous = OFF; PRAGMA foreign_keys = OFF; DELETE FROM session_message; DELETE FROM session_v2')
  const store = memoryStore()
  let clock = Date.now() - 60_000

  function write(table: string, row: Json) {
    const columns = Object.keys(row)
    db.prepare(`INSERT OR REPLACE INTO ${table} (${columns}) VALUES (${columns.map((name) => `@${name}`)})`).run(row)
  }

  function session(id = 'ses_1', columns: Json = {}) {
    const event = () => write('event_sequence', { aggregate_id: id, seq: ++clock })
    const place = { project_id: 'global', slug: 'slug', directory: '/home/dev/app', version: '2.2.5' }
    write('session_v2', { id, ...place, time_created: ++clock, time_updated: clock, ...columns })

    function add(type: string, first: Json, messageId?: string) {
      const created = ++clock
      const row = { id: messageId ?? `msg_${created}`, session_id: id, type, seq: created, time_created: created }
      const update = (more: Json, completed?: number) => {
        const data = JSON.stringify({ time: { created, completed }, ...first, ...more })
        write('session_message', { ...row, time_updated: clock, data })
        event()
        return { id: row.id }
      }
      return { ...update({}), update, end: (more: Json) => update(more, clock) }
    }

    function undo(messageID: string | undefined) {
      db.prepare('UPDATE session_v2 SET revert = ? WHERE id = ?').run(messageID && JSON.stringify({ messageID }), id)
      event()
    }

    const source = () => opencode.transcripts.find(env, id)
    const prompt = (words: string) => add('user', { text: words })
    const reply = () => add('assistant', { model: { id: 'own-model' }, content: [] })
    return {
      add,
      prompt,
      reply,
      undo,
      source,
      save: () => store.save(opencode, source()),
      /** A prompt and its finished reply. Gives the prompt's id. */
      turn(words: string) {
        const asked = prompt(words)
        reply().end({ content: [text(`re: ${words}`)], finish: 'stop' })
        add('idle', { outcome: 'succeeded' })
        return asked.id
      },
      commitUndo() {
        const first = `SELECT revert ->> '$.messageID' FROM session_v2 WHERE id = @id`
        db.prepare(`DELETE FROM session_message WHERE session_id = @id AND id >= (${first})`).run({ id })
        undo(undefined)
      },
    }
  }

  return { env, path, db, store, session }
}
