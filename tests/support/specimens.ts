// Sessions of every agent, each as a list of records of which one can be swapped for other bytes.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import Database from 'better-sqlite3'
import { onTestFinished } from 'vitest'
import { jsonIn } from '../../packages/daemon/src/model/json.ts'
import { cursorChat } from './cursor-chats.ts'
import { FIXTURES, plantFixture } from './fixtures.ts'
import { hermesDatabase } from './hermes-database.ts'
import { scratchFolder } from './scratch.ts'

export interface Specimen {
  home: string
  records: Buffer[]
  /** Its calls have neither ids nor results, and the reader makes both up. */
  hasBareCalls?: boolean
  /** The text of a record together with the records that mean nothing without it. */
  scopeOf(index: number): string
  swap(index: number, bytes: Buffer): void
}

export function specimensOf(agent: string): Specimen[] {
  if (agent === 'hermes') return [hermesRows()]
  if (agent === 'cursor') return [cursorLines()]
  return readdirSync(join(FIXTURES, agent)).map((scenario) => {
    const home = scratchFolder()
    const { path } = plantFixture(home, agent, scenario)
    return { home, ...(path.endsWith('.db') ? opencodeRows(path) : transcriptLines(path)) }
  })
}

function transcriptLines(path: string) {
  const lines = readFileSync(path, 'utf8').trimEnd().split('\n')
  const records = lines.map((line) => Buffer.from(line))
  return {
    records,
    scopeOf: (index: number) => lines[index],
    swap: (index: number, bytes: Buffer) =>
      writeFileSync(path, Buffer.concat(records.with(index, bytes).flatMap((line) => [line, Buffer.from('\n')]))),
  }
}

function cursorLines(): Specimen {
  const home = scratchFolder()
  const chat = cursorChat(home, '/home/dev/app')
  chat.prompt('Mend the parser')
  chat.reply('Looking first.', ['Shell', { command: 'npm test' }], ['Read', { path: 'a.ts' }])
  chat.reply('It is mended.')
  chat.prompt('Now the printer')
  chat.reply('The printer is sound.')
  chat.end()
  return { home, hasBareCalls: true, ...transcriptLines(chat.path) }
}

function opencodeRows(path: string) {
  const db = new Database(path)
  onTestFinished(() => void db.close())
  db.pragma('synchronous = OFF')
  // Kilo's indexes look into the JSON, and would refuse a spoilt row.
  const indexes = db.prepare(`SELECT name FROM sqlite_schema WHERE type = 'index' AND instr(sql, 'json_')`)
  for (const { name } of indexes.all()) db.exec(`DROP INDEX ${name}`)
  const v1 = `SELECT 'message' AS tableName, id, NULL AS message, data FROM message
              UNION ALL SELECT 'part', id, message_id, data FROM part`
  const v2 = `SELECT 'session_message' AS tableName, id, NULL AS message, data FROM session_message`
  const rows = db.prepare(db.prepare(`SELECT 1 FROM sqlite_schema WHERE name = 'message'`).get() ? v1 : v2).all()
  return {
    records: rows.map(({ data }) => Buffer.from(data)),
    scopeOf: (index: number) =>
      rows.flatMap((row) => ([row.id, row.message].includes(rows[index].id) ? row.data : [])).join(),
    swap(index: number, bytes: Buffer) {
      const { tableName, id } = rows[index]
      db.prepare(`UPDATE ${tableName} SET data = CAST(? AS TEXT) WHERE id = ?`).run(bytes, id)
    },
  }
}

/** A record is a row's columns. Hermes' own JSON is in `tool_calls`, and SQLite lets any column hold a blob. */
function hermesRows(): Specimen {
  const home = scratchFolder()
  const { db, session } = hermesDatabase(join(home, '.hermes'))
  const call = (id: string, name: string, input: object) => ({
    id,
    function: { name, arguments: JSON.stringify(input) },
  })
  const calls = [call('call_a', 'terminal', { command: 'npm test' }), call('call_b', 'read_file', { path: 'a.ts' })]
  const rows = [
    { role: 'user', content: 'Mend the parser' },
    { role: 'assistant', content: 'Looking first.', reasoning: 'The tests will tell.', tool_calls: calls },
    { role: 'tool', content: '{"output":"1 failed","exit_code":1}', tool_call_id: 'call_a' },
    { role: 'tool', content: 'export const a = 1', tool_call_id: 'call_b' },
    { role: 'assistant', content: 'It is mended.' },
    { role: 'user', content: '[CONTEXT SUMMARY] The parser was mended.' },
    { role: 'user', content: 'Now the printer' },
  ].map((row, index) => ({ ...row, timestamp: 1_767_225_600 + index }))
  const { say } = session('20260101_000000_abcdef', { cwd: '/home/dev/app' })
  const update = db.prepare(`UPDATE messages
    SET role = ?, timestamp = ?, content = ?, reasoning = ?, tool_call_id = ?, tool_calls = ? WHERE id = ?`)

  function swap(index: number, bytes: Buffer) {
    const parsed = jsonIn(`${bytes}`)
    const row = parsed?.constructor === Object ? parsed : { ...rows[index], content: bytes, tool_calls: bytes }
    const column = (value: unknown) => (['string', 'number'].includes(typeof value) ? value : value ? bytes : null)
    const { role, timestamp, content, reasoning, tool_call_id, tool_calls } = row
    const callsText = tool_calls && (/"tool_calls":(.*),"timestamp"/.exec(`${bytes}`)?.[1] ?? `${bytes}`)
    const texts = [content, reasoning, tool_call_id, callsText].map(column)
    update.run(column(role) ?? '', column(timestamp) ?? 0, ...texts, index + 1)
  }

  const records = rows.map((row) => Buffer.from(JSON.stringify(row)))
  for (const [index, record] of records.entries()) {
    say('user', null)
    swap(index, record)
  }
  return { home, records, scopeOf: (index) => `${records[index]}`, swap }
}
