import { existsSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { HandshakeError, messageOf } from '@handshake/core/errors'
import Sqlite from 'better-sqlite3'
import { z } from 'zod'
import type { Capture } from '../../history/capture/capture.ts'
import type { Database } from '../../system/store/database.ts'
import { AbsolutePath, operation } from './operation.ts'

export const backup = operation({
  method: 'POST',
  summary: 'Write a consistent copy of the database to a new file',
  input: z.object({ file: AbsolutePath }),
  async run({ db, capture }: { db: Database; capture: Capture }, { file }) {
    if (existsSync(file))
      throw new HandshakeError('BACKUP_FAILED', `${file} already exists.`, 'Give a new name, or delete it first.')
    await capture.sync()
    const draft = `${file}.${process.pid}.tmp`
    try {
      writeFileSync(draft, '', { mode: 0o600, flag: 'wx' })
      // SQLite copies a few pages at a time, and takes along whatever is saved meanwhile.
      await db.connection.backup(draft)
      // So that the copy stays one file, whoever opens it.
      new Sqlite(draft).exec('PRAGMA journal_mode = DELETE').close()
      renameSync(draft, file)
    } catch (error) {
      if (existsSync(draft)) rmSync(draft)
      throw new HandshakeError(
        'BACKUP_FAILED',
        `${file} could not be written: ${messageOf(error)}`,
        'Choose a folder that exists and has room.',
      )
    }
    return { file, bytes: statSync(file).size }
  },
})
