import type { Environment } from '@handshake/core/environment'
import type { Stray, StraySearch } from '../agent.ts'
import { databasesIn, strayRows } from '../stray-rows.ts'
import { databases, dataFolder } from './locate.ts'

export function strays(env: Environment, search: StraySearch): Iterable<Stray> {
  const paths = new Set([...databases(env), ...databasesIn(dataFolder(env), /^(opencode|sessions)/)])
  return strayRows([...paths], search)
}
