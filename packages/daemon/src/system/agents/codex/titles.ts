import { appendFileSync } from 'node:fs'
import { join } from 'node:path'
import { z } from 'zod'
import { parseRecords, toLines } from '../records.ts'
import { cachedIndex, type ThreadIndex } from './thread-index.ts'

const INDEX = 'session_index.jsonl'
const Naming = z.object({ id: z.string(), thread_name: z.string() })

/** Titles are not in rollouts but in one index for all threads, where the last one counts. */
export function cachedTitles(): ThreadIndex {
  return cachedIndex(
    (home) => join(home, INDEX),
    (content) =>
      [...parseRecords(content)]
        .flatMap((record) => Naming.safeParse(record).data ?? [])
        .map(({ id, thread_name: title }) => [id, title]),
  )
}

export function appendTitle(home: string, id: string, title: string): void {
  const naming = { id, thread_name: title, updated_at: new Date().toISOString() }
  appendFileSync(join(home, INDEX), toLines([naming]), { mode: 0o600 })
}
