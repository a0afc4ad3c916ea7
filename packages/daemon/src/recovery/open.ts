import { existsSync, statSync } from 'node:fs'
import { codeOf } from '@handshake/core/errors'
import type { Home } from '@handshake/core/home'
import type { App } from '../app.ts'
import { type Database, openDatabase } from '../store/database.ts'

export type Setting = Pick<App, 'home' | 'env' | 'log' | 'exclusion'>

/** Opens the database, or what can be recovered from it. A healthy one is not scanned. */
export async function openOrRecover(setting: Setting, onDamage: () => void): Promise<Database> {
  const { home } = setting
  if (!existsSync(home.recovering) && !wasEmptied(home)) {
    try {
      return openDatabase(home.database, onDamage)
    } catch (error) {
      if (codeOf(error) !== 'DATABASE_DAMAGED') throw error
    }
  }
  const { recover } = await import('./recover.ts')
  await recover(setting)
  return openDatabase(home.database, onDamage)
}

/** SQLite takes an empty file for a new database, and deletes its log. */
function wasEmptied({ database, forgotten }: Home): boolean {
  const sizeOf = (path: string): number | undefined => statSync(path, { throwIfNoEntry: false })?.size
  return sizeOf(database) === 0 && Boolean(sizeOf(`${database}-wal`) || sizeOf(forgotten))
}
