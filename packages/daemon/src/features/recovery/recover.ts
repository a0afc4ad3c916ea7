import { appendFileSync, existsSync, mkdirSync, renameSync, rmSync, statfsSync } from 'node:fs'
import { basename, join } from 'node:path'
import { codeOf, HandshakeError, messageOf, unlessMissing } from '@handshake/core/errors'
import type { Home } from '@handshake/core/home'
import { openDatabase, PAGE_SIZE, refuseIfNewer } from '../../system/store/database.ts'
import { writeReport } from '../../system/store/recovery-reports.ts'
import { openPages, type Pages, versionIn } from '../../system/store/salvage/pages.ts'
import type { RecoveryNeeds } from './needs.ts'
import { salvage } from './salvage.ts'

/** The database itself comes last: once it has moved, all of them have. */
const SUFFIXES = ['-wal', '-shm', '-journal', '']

/**
 * Sets the database aside and puts what can be read from it in its place. It may be killed anywhere: the folder
 * `home.recovering` exists from before the first step until after the last, and each step can be taken again.
 */
export async function recover(needs: RecoveryNeeds): Promise<void> {
  const { home } = needs
  const old = join(home.recovering, basename(home.database))
  if (!existsSync(old)) await setAside(home, old)
  if (!existsSync(home.database) && existsSync(old)) await replace(needs, old)
  renameSync(home.recovering, join(home.damaged, new Date().toISOString().replace(/[-:.]/g, '')))
}

async function setAside(home: Home, old: string): Promise<void> {
  if (existsSync(home.database))
    await reading(home.database, (pages) => refuseIfNewer(versionIn(pages) ?? 0, home.database))
  mkdirSync(home.recovering, { recursive: true })
  for (const suffix of SUFFIXES) unlessMissing(() => renameSync(home.database + suffix, old + suffix))
}

async function replace(needs: RecoveryNeeds, old: string): Promise<void> {
  const { home, log } = needs
  const draft = join(home.recovering, 'draft.db')
  const discardDraft = (): void => {
    for (const suffix of SUFFIXES) rmSync(draft + suffix, { force: true })
  }
  discardDraft()
  try {
    const report = await reading(old, async (pages) => {
      requireRoom(home, pages.count * PAGE_SIZE)
      const db = openDatabase(draft)
      // A draft that is cut short is thrown away, so it needs no log.
      db.connection.exec('PRAGMA journal_mode = MEMORY; PRAGMA synchronous = OFF')
      return salvage(pages, db, needs).finally(() => db.connection.close())
    })
    writeReport(home.recovering, report)
    // Appends nothing, and waits for the disk.
    appendFileSync(draft, '', { flush: true })
    renameSync(draft, home.database)
    log.warn(report, 'recovered from a damaged database')
  } catch (error) {
    discardDraft()
    if (codeOf(error) === 'DISK_FULL') throw error
    throw new HandshakeError(
      'DATABASE_DAMAGED',
      `The database is damaged and was set aside as ${old}, but recovering it failed: ${messageOf(error)}`,
      `Mend that and try again, or move ${home.recovering} elsewhere to start with an empty database.`,
      { cause: error },
    )
  }
}

/** Every hook starts a daemon, and each would otherwise fill the disk before it gave up. */
function requireRoom({ root, recovering }: Home, bytes: number): void {
  const { bavail, bsize } = statfsSync(root)
  if (bavail * bsize >= bytes) return
  throw new HandshakeError(
    'DISK_FULL',
    `The database is damaged and was set aside in ${recovering}. Recovering it needs ${Math.ceil(bytes / 1e6)} MB of free disk space.`,
    'Free some space and run the command again.',
  )
}

async function reading<T>(path: string, read: (pages: Pages) => T | Promise<T>): Promise<T> {
  const pages = openPages(path)
  try {
    return await read(pages)
  } finally {
    pages.close()
  }
}
