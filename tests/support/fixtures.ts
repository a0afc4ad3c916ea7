import { createHash } from 'node:crypto'
import { mkdirSync, readFileSync } from 'node:fs'
import { basename, dirname, join, relative } from 'node:path'
import { fileURLToPath } from 'node:url'
import Database from 'better-sqlite3'
import { filesUnder } from '../agents/drivers/driver.ts'
import { put } from './scratch.ts'

export const FIXTURES = fileURLToPath(new URL('../fixtures', import.meta.url))
export const MANIFEST = 'fixture.json'
/** Stands in for a database. */
const DUMP = /\.db\.json$/
export const RECORDED_AT: Location = { home: '/home/dev', cwd: '/home/dev/app' }

/** The folder under a home that each agent's fixtures mirror. */
export const STORES: Record<string, string> = {
  'claude-code': '.claude',
  codex: '.codex',
  opencode: '.local/share/opencode',
  kilo: '.local/share/kilo',
  gemini: '.gemini',
  qwen: '.qwen',
  pi: '.pi/agent',
  copilot: '.copilot',
}

export type Dump = { table: string; schema: string[]; rows: Record<string, unknown>[] }[]

export interface Location {
  home: string
  cwd: string
}

export interface Planted {
  nativeId: string
  /** The session's transcript, or the database that holds it. */
  path: string
}

/** Copies a recorded session into a scratch home, as if it had been held there, in `cwd`. A home can take several. */
export function plantFixture(home: string, agent: string, scenario: string, { cwd = RECORDED_AT.cwd } = {}): Planted {
  const folder = join(FIXTURES, agent, scenario)
  const store = join(home, STORES[agent] ?? '')
  const { nativeId }: Planted = JSON.parse(readFileSync(join(folder, MANIFEST), 'utf8'))
  const move = (text: string) => relocate(text, RECORDED_AT, { home, cwd })

  // An agent writes a side file before the record that names it, and a running daemon counts on that.
  const isSide = (file: string) => Number(/\/tool-results\/|\.output$/.test(file))
  const files = filesUnder(folder).sort((a, b) => isSide(b) - isSide(a))
  const paths = files.flatMap((file) => {
    const name = relative(folder, file)
    const content = move(readFileSync(file, 'utf8'))
    if (name === MANIFEST) return []
    return DUMP.test(name)
      ? loadDump(join(store, basename(name, '.json')), JSON.parse(content))
      : put(join(store, move(name)), content)
  })
  const endings = [`${nativeId}.jsonl`, `${nativeId}/events.jsonl`, `-${nativeId.slice(0, 8)}.jsonl`, '.db']
  const path = paths.find((each) => endings.some((ending) => each.endsWith(ending)))
  if (!path) throw new Error(`The fixture ${agent}/${scenario} does not hold session ${nativeId}.`)
  return { nativeId, path }
}

/** Rewrites paths: whole, without their first slash, as Claude Code and Pi name a folder, and as Gemini CLI hashes them. */
export function relocate(text: string, from: Location, to: Location): string {
  const dashed = (path: string) => path.replace(/[^A-Za-z0-9]/g, '-')
  const hashed = (path: string) => createHash('sha256').update(path).digest('hex')
  const moves = new Map([
    [from.cwd.slice(1), to.cwd.slice(1)],
    [from.home.slice(1), to.home.slice(1)],
    [dashed(from.cwd), dashed(to.cwd)],
    [hashed(from.cwd), hashed(to.cwd)],
  ])
  const anyPath = new RegExp([...moves.keys()].map((path) => path.replace(/\W/g, '\\$&')).join('|'), 'g')
  return text.replace(anyPath, (path) => moves.get(path) ?? path)
}

function loadDump(path: string, dump: Dump): string {
  mkdirSync(dirname(path), { recursive: true })
  const database = new Database(path)
  // The tables that are left out, such as `project`, are the targets of foreign keys.
  database.pragma('foreign_keys = OFF')
  database.pragma('journal_mode = WAL')
  database.transaction(() => {
    for (const { table, schema, rows } of dump) {
      if (!database.prepare('SELECT 1 FROM sqlite_schema WHERE name = ?').get(table)) database.exec(schema.join(';'))
      for (const row of rows) {
        const columns = Object.keys(row)
        const values = columns.map((column) => `@${column}`)
        database.prepare(`INSERT INTO ${table} (${columns}) VALUES (${values})`).run(row)
      }
    }
  })()
  database.close()
  return database.name
}
