import type { Database } from './database.ts'

/** An English word's stem, by SQLite's Porter tokenizer. */
export function stemOf(db: Database, word: string): string {
  db.run('CREATE VIRTUAL TABLE IF NOT EXISTS temp.porter USING fts3tokenize (porter)')
  return db.value('SELECT token FROM temp.porter WHERE input = ?', word) ?? word
}
