import { basename, dirname, join, resolve } from 'node:path'
import { type Environment, folderFrom } from '@handshake/core/environment'
import type { Source, Transcripts } from '../agent.ts'
import { despiteFailures } from '../despite-failures.ts'
import { firstOfEach } from '../first-of-each.ts'
import { entriesOf, type Lister, reportingClosed } from '../native-files.ts'
import { changedDatabase } from '../sqlite-file.ts'
import { whileUnchanged } from '../unchanged-database.ts'
import { withDatabase } from './database.ts'
import { allSources, latestSources, sourceById } from './sources.ts'
import { fileSource, idsIn, projectFolders } from './v1/json-storage.ts'

const DATABASE_NAME = /^opencode(-[\w.-]+)?\.db$/

export function dataFolder(env: Environment): string {
  return join(folderFrom(env, 'XDG_DATA_HOME', '.local', 'share'), 'opencode')
}

/** Every database that may hold sessions, the likeliest first. Each release channel has its own. */
export function databases(env: Environment): string[] {
  const folder = dataFolder(env)
  const chosen = env.OPENCODE_DB && env.OPENCODE_DB !== ':memory:' ? [resolve(folder, env.OPENCODE_DB)] : []
  const channels = entriesOf(folder)
    .filter(({ name }) => DATABASE_NAME.test(name))
    .map(({ name }) => join(folder, name))
  return [...new Set([...chosen, join(folder, 'opencode.db'), ...channels])]
}

export function createList(): Transcripts['list'] {
  const sourcesIn = whileUnchanged(allSources)
  return (env) => list(env, sourcesIn)
}

/** A session may be in several stores, since migrating leaves the JSON files behind. The first one speaks for it. */
function* list(env: Environment, sourcesIn: (database: string) => Iterable<Source>): Generator<Source> {
  const seen = new Set<string>()
  // While a database cannot be read, its outdated JSON files must not speak for its sessions.
  yield* firstOfEach(despiteFailures(databases(env), sourcesIn), seen)
  yield* reportingClosed((lister) => fileSources(env, lister, seen))
}

function fileSources(env: Environment, lister: Lister, except: Set<string>): Generator<Source> {
  return despiteFailures(projectFolders(storageFolder(env), lister), (folder) =>
    despiteFailures(idsIn(folder, lister), (id) =>
      except.has(id) ? [] : [fileSource(join(folder, `${id}.json`)) ?? []].flat(),
    ),
  )
}

export function findInDatabases(env: Environment, nativeId: string): Source | undefined {
  const [source] = despiteFailures(databases(env), (path) =>
    [withDatabase(path, (connection) => sourceById(connection, nativeId)) ?? []].flat(),
  )
  return source
}

export function find(env: Environment, nativeId: string): Source | undefined {
  const source = findInDatabases(env, nativeId)
  if (source || nativeId !== basename(nativeId)) return source
  return projectFolders(storageFolder(env)).flatMap((folder) => fileSource(join(folder, `${nativeId}.json`)) ?? [])[0]
}

export function at(env: Environment, path: string): Source[] {
  if (path.endsWith('.json') && dirname(dirname(path)) === join(storageFolder(env), 'session')) {
    const source = find(env, basename(path, '.json'))
    return source ? [source] : []
  }
  const database = changedDatabase(path, databases(env))
  return database ? (withDatabase(database, latestSources) ?? []) : []
}

export function folders(env: Environment, recent: readonly Source[]): string[] {
  return [...new Set([...databases(env), ...recent.map(({ path }) => path)].map((path) => dirname(path)))]
}

function storageFolder(env: Environment): string {
  return join(dataFolder(env), 'storage')
}
