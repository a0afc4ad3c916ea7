import { readBlob } from './blobs.ts'
import type { Database } from './database.ts'

export function linkSideFile(db: Database, session: string, name: string, blob: string): void {
  db.run('INSERT OR REPLACE INTO side_files (session, name, blob) VALUES (?, ?, ?)', session, name, blob)
}

export function readSideFile(db: Database, session: string, name: string): Buffer | undefined {
  const blob = db.value<string>('SELECT blob FROM side_files WHERE session = ? AND name = ?', session, name)
  return blob === undefined ? undefined : readBlob(db, blob)
}

export function* sideFilesOf(db: Database, session: string): Generator<{ name: string; content: Buffer }> {
  const rows = db.all<{ name: string; blob: string }>('SELECT name, blob FROM side_files WHERE session = ?', session)
  for (const { name, blob } of rows) {
    const content = readBlob(db, blob)
    if (content) yield { name, content }
  }
}
