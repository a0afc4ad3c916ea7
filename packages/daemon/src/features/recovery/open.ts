import { existsSync, statSync } from 'node:fs'
import { codeOf } from '@handshake/core/errors'
import type { Home } from '@handshake/core/home'
import { type Database, openDatabase } from '../../system/store/database.ts'
import type { RecoveryNeeds } from './needs.ts'
import { recover } from './recover.ts'

/** Opens the database, or what can be recovered from it. A healthy one is not scanned. */
export async function openOrRecover(needs: RecoveryNeeds, onDamage: () => void): Promise<Database> {
  const { home } = needs
  if (!existsSync(home.recovering) && !wasEmptied(home)) {
    try {
      return openDatabase(home.database, onDamage)
    } catch (error) {
      if (codeOf(error) !== 'DATABASE_DAMAGED') throw error
    }
  }
  await recover(needs)
  return openDatabase(home.database, onDamage)
}

/** SQLite takes an empty file for a new database, and deletes its log. */
function wasEmptied({ database, forgotten }: Home): boolean {
  const sizeOf = (path: string): number | undefined => statSync(path, { throwIfNoEntry: false })?.size
  return sizeOf(database) === 0 && Boolean(sizeOf(`${database}-wal`) || sizeOf(forgotten))
}
