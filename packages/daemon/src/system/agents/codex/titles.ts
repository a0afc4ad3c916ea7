import { appendFileSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { codeOf } from '@handshake/core/errors'
import { z } from 'zod'
import { describeFile } from '../jsonl-file.ts'
import { parseRecords, toLines } from '../records.ts'

const INDEX = 'session_index.jsonl'
const Naming = z.object({ id: z.string(), thread_name: z.string() })

/** The title of each thread in a Codex home. */
export type Titles = (home: string) => ReadonlyMap<string, string>

/** Titles are not in rollouts but in one index for all threads, which is parsed again only when it has changed. */
export function cachedTitles(): Titles {
  let cache: { stamp: string; titles: Map<string, string> } | undefined
  return (home) => {
    const path = join(home, INDEX)
    const stamp = `${path}:${describeFile(path)?.stamp}`
    if (cache?.stamp !== stamp) cache = { stamp, titles: readTitles(path) }
    return cache.titles
  }
}

function readTitles(path: string): Map<string, string> {
  const titles = new Map<string, string>()
  for (const record of parseRecords(contentOf(path))) {
    const naming = Naming.safeParse(record).data
    if (naming) titles.set(naming.id, naming.thread_name)
  }
  return titles
}

/** A thread is worth saving without its title, which follows once the index can be read. */
function contentOf(path: string): Buffer {
  try {
    return readFileSync(path)
  } catch (error) {
    if (['ENOENT', 'ENOTDIR', 'EACCES'].includes(codeOf(error) ?? '')) return Buffer.alloc(0)
    throw error
  }
}

export function appendTitle(home: string, id: string, title: string): void {
  const naming = { id, thread_name: title, updated_at: new Date().toISOString() }
  appendFileSync(join(home, INDEX), toLines([naming]), { mode: 0o600 })
}
