import { createRequire } from 'node:module'

/** Stands in for `opencode import` of 1.x, which writes row by row, into the database of `opencodeDatabase`. */
export const OPENCODE_STAND_IN = `#!${process.execPath}
const args = process.argv.slice(2)
if (args[0] !== 'import') {
  console.log(args[0] === 'debug' ? '{"model":"local/model"}' : '1.19.5')
  process.exit()
}
const Database = require(${JSON.stringify(createRequire(import.meta.url).resolve('better-sqlite3'))})
const db = new Database(process.env.HOME + '/.local/share/opencode/opencode.db')
const { info, messages } = JSON.parse(require('node:fs').readFileSync(args.at(-1), 'utf8'))
const run = (sql, ...values) => db.prepare(sql).run(...values)
const now = Date.now()
run("INSERT INTO session VALUES (?, NULL, 'slug', ?, ?, '1.19.5', NULL, NULL, ?, ?, NULL)", info.id, process.cwd(), info.title, now, now)
for (const { info: message, parts } of messages) {
  run('INSERT INTO message VALUES (?, ?, ?, ?, ?)', message.id, info.id, message.time.created, Date.now(), JSON.stringify(message))
  for (const part of parts) run('INSERT INTO part VALUES (?, ?, ?, ?, ?)', part.id, message.id, info.id, Date.now(), JSON.stringify(part))
}
console.log('Imported session: ' + info.id)
`
