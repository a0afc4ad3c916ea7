import { basename, dirname, join, resolve } from 'node:path'
import type { Environment } from '@handshake/core/environment'
import type { Source, Transcripts } from '../agent.ts'
import { despiteFailures } from '../despite-failures.ts'
import { firstOfEach } from '../first-of-each.ts'
import { entriesOf, type Lister, reportingClosed } from '../native-files.ts'
import { changedDatabase } from '../sqlite-file.ts'
import { whileUnchanged } from '../unchanged-database.ts'
import { withDatabase } from './database.ts'
import { dataFolder, type Flavour, variable } from './flavour.ts'
import { allSources, latestSources, sourceById } from './sources.ts'
import { fileSource, idsIn, projectFolders } from './v1/json-storage.ts'

/** Every database that may hold sessions, the likeliest first. Each release channel has its own. */
export function databases(flavour: Flavour, env: Environment): string[] {
  const folder = dataFolder(flavour, env)
  const named = env[variable(flavour, 'DB')]
  const chosen = named && named !== ':memory:' ? [resolve(folder, named)] : []
  const ownName = new RegExp(`^${flavour.name}(-[\\w.-]+)?\\.db$`)
  const channels = entriesOf(folder)
    .filter(({ name }) => ownName.test(name))
    .map(({ name }) => join(folder, name))
  return [...new Set([...chosen, join(folder, `${flavour.name}.db`), ...channels])]
}

export function createList(flavour: Flavour): Transcripts['list'] {
  const sourcesIn = whileUnchanged(allSources)
  return (env) => list(flavour, env, sourcesIn)
}

/** A session may be in several stores, since migrating leaves the JSON files behind. The first one speaks for it. */
function* list(
  flavour: Flavour,
  env: Environment,
  sourcesIn: (database: string) => Iterable<Source>,
): Generator<Source> {
  const seen = new Set<string>()
  // While a database cannot be read, its outdated JSON files must not speak for its sessions.
  yield* firstOfEach(despiteFailures(databases(flavour, env), sourcesIn), seen)
  yield* reportingClosed((lister) => fileSources(flavour, env, lister, seen))
}

function fileSources(flavour: Flavour, env: Environment, lister: Lister, except: Set<string>): Generator<Source> {
  return despiteFailures(projectFolders(storageFolder(flavour, env), lister), (folder) =>
    despiteFailures(idsIn(folder, lister), (id) =>
      except.has(id) ? [] : [fileSource(join(folder, `${id}.json`)) ?? []].flat(),
    ),
  )
}

export function findInDatabases(flavour: Flavour, env: Environment, nativeId: string): Source | undefined {
  const [source] = despiteFailures(databases(flavour, env), (path) =>
    [withDatabase(path, (connection) => sourceById(connection, nativeId)) ?? []].flat(),
  )
  return source
}

export function find(flavour: Flavour, env: Environment, nativeId: string): Source | undefined {
  const source = findInDatabases(flavour, env, nativeId)
  if (source || nativeId !== basename(nativeId)) return source
  return projectFolders(storageFolder(flavour, env)).flatMap(
    (folder) => fileSource(join(folder, `${nativeId}.json`)) ?? [],
  )[0]
}

export function at(flavour: Flavour, env: Environment, path: string): Source[] {
  if (path.endsWith('.json') && dirname(dirname(path)) === join(storageFolder(flavour, env), 'session')) {
    const source = find(flavour, env, basename(path, '.json'))
    return source ? [source] : []
  }
  const database = changedDatabase(path, databases(flavour, env))
  return database ? (withDatabase(database, latestSources) ?? []) : []
}

export function folders(flavour: Flavour, env: Environment, recent: readonly Source[]): string[] {
  return [...new Set([...databases(flavour, env), ...recent.map(({ path }) => path)].map((path) => dirname(path)))]
}

function storageFolder(flavour: Flavour, env: Environment): string {
  return join(dataFolder(flavour, env), 'storage')
}
