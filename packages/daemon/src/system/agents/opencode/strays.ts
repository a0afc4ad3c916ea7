import type { Environment } from '@handshake/core/environment'
import type { Source, Stray, StraySearch } from '../agent.ts'
import { databasesIn, strayRows } from '../stray-rows.ts'
import { withDatabase } from './database.ts'
import { dataFolder, type Flavour } from './flavour.ts'
import { databases } from './locate.ts'
import { sessions } from './v1/database.ts'

export function strays(flavour: Flavour, env: Environment, { after, find }: StraySearch): Iterable<Stray> {
  const paths = new Set([
    ...databases(flavour, env),
    ...databasesIn(dataFolder(flavour, env), new RegExp(`^(${flavour.name}|opencode|sessions)`)),
  ])
  return strayRows([...paths], { after, find: (nativeId) => find(nativeId) ?? leftByV1(flavour, env, nativeId) })
}

/** A session that was deleted in 2.x keeps its rows in the tables of 1.x, where they are no strays. */
function leftByV1(flavour: Flavour, env: Environment, nativeId: string): Source | undefined {
  return databases(flavour, env).flatMap(
    (path) => withDatabase(path, (each) => (each.hasV1 ? sessions.byId(each, nativeId) : undefined)) ?? [],
  )[0]
}
