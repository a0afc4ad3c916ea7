import { readFile, realpath, stat } from 'node:fs/promises'
import { resolve, sep } from 'node:path'
import { codeOf } from '@handshake/core/errors'
import type { Change } from '../../model/change.ts'
import { putWholeBlob } from '../../system/store/blobs.ts'
import type { Database } from '../../system/store/database.ts'

const MAX_SIDE_FILE_BYTES = 64 * 1024 * 1024

/** A side file's content by its hash, or the kind under which its absence is counted. */
export type FetchedFile = { name: string; blob: string } | { name: string; skipped: string }

/** Stores the side files that some changes name. */
export async function fetchSideFiles(
  db: Database,
  folder: string | undefined,
  changes: Change[],
): Promise<FetchedFile[]> {
  const files: FetchedFile[] = []
  for (const change of changes) {
    if (change.type !== 'file') continue
    const content = folder === undefined ? undefined : await readInside(folder, change.name)
    files.push(
      content
        ? { name: change.name, blob: await putWholeBlob(db, content) }
        : { name: change.name, skipped: '(side file)' },
    )
  }
  return files
}

/** The name comes from a transcript, so it may lead anywhere. Only a regular file inside the folder is read. */
async function readInside(folder: string, name: string): Promise<Buffer | undefined> {
  try {
    const path = await realpath(resolve(folder, name))
    if (!path.startsWith((await realpath(folder)) + sep)) return undefined
    const stats = await stat(path)
    return stats.isFile() && stats.size <= MAX_SIDE_FILE_BYTES ? await readFile(path) : undefined
  } catch (error) {
    if (codeOf(error) === 'EMFILE' || codeOf(error) === 'EIO') throw error
    return undefined
  }
}
