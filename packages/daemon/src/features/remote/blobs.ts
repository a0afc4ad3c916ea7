// Starting git costs more than a typical session does, so blobs go in and come out many at a time.
import type { GitCall } from '../../system/git/run.ts'
import { createWriteLock } from '../../system/store/write-lock.ts'

/** About the most that one blob holds, and that one run of git is given or asked for. */
export const PIECE_BYTES = 4 * 1024 * 1024

type Git = (args: string[], call?: GitCall) => Promise<Buffer>

export interface StoredBlob {
  id: string
  size: number
}

/** It has an id once it has been written. */
export interface NewBlob {
  id?: string
}

export interface BlobWriter {
  put(bytes: Buffer): Promise<NewBlob>
  /** Writes all that has been put. */
  flush(): Promise<void>
}

export function blobWriter(git: Git): BlobWriter {
  const held = new Map<NewBlob, Buffer>()
  let sinceWrite = 0
  let writing = Promise.resolve()
  const turns = createWriteLock()

  /** What git fails to take is still held, since it may be of other files than the one whose `put` fails. */
  async function write(): Promise<void> {
    const blobs = [...held]
    if (blobs.length === 0) return
    const commands = blobs.flatMap(([, bytes]) => [
      Buffer.from(`blob\nmark :1\ndata ${bytes.length}\n`),
      bytes,
      Buffer.from('\nget-mark :1\n'),
    ])
    const printed = await git(['fast-import', '--quiet', '--depth=0'], { input: Buffer.concat(commands) })
    const ids = printed.toString().split('\n')
    for (const [index, [blob]] of blobs.entries()) {
      blob.id = ids[index]
      held.delete(blob)
    }
  }
  const flush = (): Promise<void> => turns.exclusive(write)

  return {
    async put(bytes) {
      if (sinceWrite + bytes.length > PIECE_BYTES) {
        // Packing goes on while git works. If git fails, it has a second try, whose failure is told.
        await writing.catch(flush)
        sinceWrite = 0
        writing = flush()
        writing.catch(() => {})
      }
      sinceWrite += bytes.length
      const blob = {}
      held.set(blob, bytes)
      return blob
    },
    flush,
  }
}

/** Reads any of these blobs. That is quickest in their order. */
export function blobReader(git: Git, blobs: readonly StoredBlob[]): (blob: StoredBlob) => Promise<Buffer> {
  const limit = { maxOutputBytes: 2 * PIECE_BYTES }
  const asked = new Map<StoredBlob, Promise<Buffer | undefined>>()

  function askFrom(first: StoredBlob): void {
    const group: StoredBlob[] = []
    let size = 0
    for (const blob of blobs.slice(blobs.indexOf(first))) {
      size += blob.size
      if (size > PIECE_BYTES || asked.has(blob)) break
      group.push(blob)
    }
    if (group.length < 2) return
    const input = group.map(({ id }) => `${id}\n`).join('')
    // One damaged blob must not cost the others. Each is then read alone, which reports the failure.
    const contents = git(['cat-file', '--batch'], { ...limit, input }).then(contentsIn, () => undefined)
    for (const blob of group)
      asked.set(
        blob,
        contents.then((byId) => byId?.get(blob.id)),
      )
  }

  return async (blob) => {
    if (!asked.has(blob)) askFrom(blob)
    const content = asked.get(blob)
    asked.delete(blob)
    return (await content) ?? git(['cat-file', 'blob', blob.id], limit)
  }
}

/** What `cat-file --batch` printed, by id. */
function contentsIn(printed: Buffer): Map<string, Buffer> {
  const contents = new Map<string, Buffer>()
  for (let at = 0, end = printed.indexOf('\n'); end >= 0; end = printed.indexOf('\n', at)) {
    const [id = '', , size] = printed.toString('latin1', at, end).split(' ')
    at = end + 1
    if (size === undefined) continue
    contents.set(id, printed.subarray(at, at + Number(size)))
    at += Number(size) + 1
  }
  return contents
}
