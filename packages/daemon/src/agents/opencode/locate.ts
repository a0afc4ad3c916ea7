import { statSync } from 'node:fs'
import { basename, dirname, join, resolve } from 'node:path'
import { type Environment, folderFrom } from '@handshake/core/environment'
import { unlessMissing } from '@handshake/core/errors'
import type { Source } from '../agent.ts'
import { entriesOf } from '../native-files.ts'
import { latestSources, sourceById, sourcesAfter, withDatabase } from './database.ts'
import { fileSource, idsIn, projectFolders } from './json-storage.ts'

const PAGE = 200
const DATABASE_NAME = /^opencode(-[\w.-]+)?\.db$/
const ECHO_MS = 2000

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

/** A session may be in several stores, since migrating leaves the JSON files behind. The first one speaks for it. */
export function* list(env: Environment): Generator<Source> {
  const seen = new Set<string>()
  for (const path of databases(env)) {
    for (const source of pages(path)) {
      if (!seen.has(source.nativeId)) yield source
      seen.add(source.nativeId)
    }
  }
  for (const folder of projectFolders(storageFolder(env))) {
    for (const id of idsIn(folder)) {
      const source = seen.has(id) ? undefined : fileSource(join(folder, `${id}.json`))
      if (source) yield source
    }
  }
}

function* pages(path: string): Generator<Source> {
  for (let after: string | undefined = ''; after !== undefined; ) {
    const from: string = after
    const page: Source[] = withDatabase(path, (connection) => sourcesAfter(connection, from, PAGE)) ?? []
    yield* page
    after = page[PAGE - 1]?.nativeId
  }
}

export function findInDatabases(env: Environment, nativeId: string): Source | undefined {
  for (const path of databases(env)) {
    const source = withDatabase(path, (connection) => sourceById(connection, nativeId))
    if (source) return source
  }
  return undefined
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
  const database = path.replace(/-wal$/, '')
  if (!databases(env).includes(database) || (path !== database && isEcho(path))) return []
  return withDatabase(database, latestSources) ?? []
}

/**
 * Even a read-only connection creates an empty WAL, and as root it sets the WAL's owner each time. Looking again at
 * those events would cause them again.
 */
function isEcho(wal: string): boolean {
  const stats = unlessMissing(() => statSync(wal))
  return stats !== undefined && (stats.size === 0 || stats.ctimeMs - stats.mtimeMs > ECHO_MS)
}

export function folders(env: Environment, recent: readonly Source[]): string[] {
  return [...new Set([...databases(env), ...recent.map(({ path }) => path)].map((path) => dirname(path)))]
}

function storageFolder(env: Environment): string {
  return join(dataFolder(env), 'storage')
}
