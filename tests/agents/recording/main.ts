import { existsSync, readFileSync, rmSync } from 'node:fs'
import { basename, join, relative } from 'node:path'
import { enableSqliteUris } from '../../../packages/daemon/src/system/agents/sqlite-guest.ts'
import { type Dump, FIXTURES, MANIFEST, RECORDED_AT, relocate, STORES } from '../../support/fixtures.ts'
import { put } from '../../support/scratch.ts'
import { agentOf, type Driver, filesUnder } from '../drivers/driver.ts'
import { databaseOf, withDatabase } from '../drivers/opencode.ts'
import { openWorkbench, type Workbench } from '../harness/workbench.ts'
import { type Scenario, scenarios } from './scenarios.ts'
import { trimRecord } from './trim.ts'

const SESSION_FILES =
  /^(projects|sessions|tmp)\/.*\.(jsonl|meta\.json|txt|output|project_root)$|^session-state\/.*\/(events\.jsonl|workspace\.yaml)$|^(tool-output|shell)\/|^(session_index\.jsonl|projects\.json)$/
const SESSION_TABLES = [
  ...['session', 'message', 'part', 'todo', 'event_sequence'],
  ...['session_v2', 'session_message', 'session_part', 'blob_ref', 'kv'],
]

enableSqliteUris()

async function record(driver: Driver, name: string, scenario: Scenario): Promise<void> {
  const bench = await openWorkbench()
  try {
    const nativeId = await scenario(bench, driver)
    if (bench.model.refusals.length > 0) throw new Error(`The model refused: ${bench.model.refusals.join('; ')}`)

    const folder = join(FIXTURES, agentOf(driver), name)
    const move = (text: string) => relocate(text, { home: bench.home, cwd: bench.project }, RECORDED_AT)
    rmSync(folder, { recursive: true, force: true })
    for (const [path, content] of storeFiles(bench, driver)) put(join(folder, move(path)), move(content))
    put(join(folder, MANIFEST), `${JSON.stringify({ version: driver.release.version, nativeId }, null, 2)}\n`)
    console.log(`Recorded ${driver.name}/${name}`)
  } finally {
    bench.model.close()
    rmSync(bench.home, { recursive: true, force: true, maxRetries: 5 })
  }
}

function* storeFiles({ home }: Workbench, driver: Driver): Iterable<[string, string]> {
  const store = join(home, STORES[agentOf(driver)] ?? '')
  for (const path of filesUnder(store)) {
    const name = relative(store, path)
    if (!SESSION_FILES.test(name)) continue
    const content = readFileSync(path, 'utf8')
    yield [
      name,
      name.endsWith('.jsonl')
        ? content.replace(/^.+$/gm, (line) => JSON.stringify(trimRecord(JSON.parse(line))))
        : content,
    ]
  }
  const database = join(home, databaseOf(agentOf(driver)))
  if (existsSync(database)) yield [`${basename(database)}.json`, `${JSON.stringify(dumpSessions(database), null, 1)}\n`]
}

function dumpSessions(path: string): Dump {
  return withDatabase(path, (database) => {
    const schemaOf = database
      .prepare<[string], string>('SELECT sql FROM sqlite_schema WHERE tbl_name = ? AND sql NOT NULL')
      .pluck()
    return SESSION_TABLES.map((table) => ({
      table,
      schema: schemaOf.all(table),
    }))
      .filter(({ schema }) => schema.length > 0)
      .map((each) => ({
        ...each,
        rows: database.prepare<[], Record<string, unknown>>(`SELECT * FROM ${each.table}`).all(),
      }))
  })
}

const wanted = process.argv.slice(2)
for (const [driver, named] of scenarios) {
  for (const [name, scenario] of Object.entries(named)) {
    if (wanted.length === 0 || wanted.includes(driver.name) || wanted.includes(`${driver.name}/${name}`)) {
      await record(driver, name, scenario)
    }
  }
}
