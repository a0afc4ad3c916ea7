import { readFileSync } from 'node:fs'
import { codeOf } from '@handshake/core/errors'
import { describeFile } from '../jsonl-file.ts'

/** Something about each thread in a Codex home, by the thread's id. */
export type ThreadIndex = (home: string) => ReadonlyMap<string, string>

/** Reads one file for all threads, which is parsed again only when it has changed. */
export function cachedIndex(
  pathIn: (home: string) => string,
  parse: (content: Buffer) => [thread: string, value: string][],
): ThreadIndex {
  let cache: { stamp: string; values: Map<string, string> } | undefined
  return (home) => {
    const path = pathIn(home)
    const stamp = `${path}:${describeFile(path)?.stamp}`
    if (cache?.stamp !== stamp) cache = { stamp, values: new Map(parse(contentOf(path))) }
    return cache.values
  }
}

/** A thread is worth saving without what the file says of it, which follows once that can be read. */
function contentOf(path: string): Buffer {
  try {
    return readFileSync(path)
  } catch (error) {
    if (['ENOENT', 'ENOTDIR', 'EACCES'].includes(codeOf(error) ?? '')) return Buffer.alloc(0)
    throw error
  }
}
