import { basename, dirname, join } from 'node:path'
import { type Environment, folderFrom } from '@handshake/core/environment'
import type { Source, Stray, StraySearch } from '../agent.ts'
import { despiteFailures } from '../despite-failures.ts'
import { firstOfEach } from '../first-of-each.ts'
import { entriesOf, type Lister, reportingClosed } from '../native-files.ts'
import { changedDatabase } from '../sqlite-file.ts'
import { databasesIn, strayRows } from '../stray-rows.ts'
import { selectSources, withDatabase } from './database.ts'

const PAGE = 100
const LATEST = `WHERE s.id IN (
  SELECT * FROM (SELECT session_id FROM messages ORDER BY id DESC LIMIT 50)
  UNION SELECT * FROM (SELECT id FROM sessions ORDER BY rowid DESC LIMIT 5))`

export function hermesHome(env: Environment): string {
  return folderFrom(env, 'HERMES_HOME', '.hermes')
}

/** The name of the profile whose folder this is. */
export function profileAt(folder: string): string | undefined {
  return basename(dirname(folder)) === 'profiles' ? basename(folder) : undefined
}

/** The database of every profile, the current home's first. */
function databases(env: Environment, lister: Lister = entriesOf): string[] {
  const home = hermesHome(env)
  const root = profileAt(home) ? dirname(dirname(home)) : home
  const profiles = lister(join(root, 'profiles'))
    .filter((entry) => !entry.isFile())
    .map(({ name }) => join(root, 'profiles', name))
  return [...new Set([home, root, ...profiles])].map((folder) => join(folder, 'state.db'))
}

function sourcesIn(path: string, clauses: string, ...values: unknown[]): Source[] {
  return withDatabase(path, (connection) => selectSources(connection, clauses, ...values)) ?? []
}

/** A cloned profile repeats its sessions. The first database speaks for them. */
export function list(env: Environment): Generator<Source> {
  return reportingClosed((lister) => firstOfEach(despiteFailures(databases(env, lister), pages)))
}

function* pages(path: string): Generator<Source> {
  for (let offset = 0, more = true; more; offset += PAGE) {
    const page = sourcesIn(path, 'ORDER BY s.id DESC LIMIT ? OFFSET ?', PAGE, offset)
    yield* page
    more = page.length === PAGE
  }
}

export function find(env: Environment, nativeId: string): Source | undefined {
  const [source] = despiteFailures(databases(env), (path) => sourcesIn(path, 'WHERE s.id = ?', nativeId))
  return source
}

export function at(env: Environment, path: string): Source[] {
  const database = changedDatabase(path, databases(env))
  return database ? sourcesIn(database, LATEST) : []
}

export function folders(env: Environment): string[] {
  return databases(env).map((path) => dirname(path))
}

export function strays(env: Environment, search: StraySearch): Iterable<Stray> {
  return strayRows(
    folders(env).flatMap((folder) => databasesIn(folder, /^(state|sessions)/)),
    search,
  )
}

/** Each profile has settings of its own. */
export function runsHooks({ path }: Source, env: Environment): boolean {
  return dirname(path) === hermesHome(env)
}
