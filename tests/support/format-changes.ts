// What an agent's next release might do to a session that it has just written. Stage these while no daemon watches.
import { mkdirSync, readFileSync, renameSync, statSync, utimesSync, writeFileSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import Database from 'better-sqlite3'
import type { Talker } from './talkers.ts'

type Written = Pick<Talker, 'agent' | 'id' | 'path'>

const DATABASES = {
  opencode: { path: '.local/share/opencode/opencode.db', sessions: 'session', messages: 'message' },
  kilo: { path: '.local/share/kilo/kilo.db', sessions: 'session', messages: 'message' },
  hermes: { path: '.hermes/state.db', sessions: 'sessions', messages: 'messages' },
}

export const databaseOf = (home: string, agent: string) => join(home, DATABASES[agent].path)

export function alterDatabase(home: string, agent: string, sql: (tables: typeof DATABASES.hermes) => string) {
  const path = databaseOf(home, agent)
  new Database(path).exec(sql(DATABASES[agent])).close()
}

/** Into a file of another name and place, or into a table of another name. */
export function relocate(home: string, { agent, id, path }: Written) {
  if (path) {
    const moved = join(dirname(path), 'v2', basename(path).replace('.jsonl', '.log'))
    mkdirSync(dirname(moved), { recursive: true })
    return renameSync(path, moved)
  }
  alterDatabase(
    home,
    agent,
    ({ sessions, messages }) => `
      CREATE TABLE IF NOT EXISTS entry_v9 AS SELECT * FROM ${messages} WHERE 0;
      INSERT INTO entry_v9 SELECT * FROM ${messages} WHERE session_id = '${id}';
      DELETE FROM ${messages} WHERE session_id = '${id}';
      DELETE FROM ${sessions} WHERE id = '${id}'`,
  )
}

/** Gives the messages of these roles a name that no reader knows. */
export function rename(home: string, { agent, id, path }: Written, roles: ('user' | 'assistant')[]) {
  if (path) {
    const { mtime } = statSync(path)
    const names = roles.map((role) => (role === 'assistant' ? 'assistant|gemini' : role)).join('|')
    const speaks = new RegExp(`"(type|role)":"(${names})(\\.message)?"`)
    const lines = readFileSync(path, 'utf8').split('\n')
    const renamed = lines.map((line) =>
      speaks.test(line) ? JSON.stringify({ ...JSON.parse(line), type: 'utterance' }) : line,
    )
    writeFileSync(path, renamed.join('\n'))
    return utimesSync(path, mtime, mtime)
  }
  const among = `session_id = '${id}' AND`
  const list = roles.map((role) => `'${role}'`)
  alterDatabase(home, agent, () =>
    agent === 'hermes'
      ? `UPDATE messages SET role = 'speaker' WHERE ${among} role IN (${list})`
      : `UPDATE message SET data = json_set(data, '$.role', 'speaker') WHERE ${among} data ->> 'role' IN (${list})`,
  )
}
