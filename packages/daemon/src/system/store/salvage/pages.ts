// SQLite gives up on a whole table at its first bad page, and on the whole file at a bad header or a missing end. Its
// recovery extension is not in better-sqlite3, so this folder reads the format itself: https://sqlite.org/fileformat2.html
import { closeSync, fstatSync, openSync, readSync } from 'node:fs'
import { codeOf, unlessMissing } from '@handshake/core/errors'
import { PAGE_SIZE } from '../database.ts'

const MAGIC = 'SQLite format 3\0'
const VERSION_OFFSET = 60
const LOG_HEADER = 32
const FRAME_HEADER = 24
const MAP_ENTRY = 5
const MAP_SPAN = Math.floor(PAGE_SIZE / MAP_ENTRY) + 1
const FREE = 2

/** A database's pages, numbered from 1, as of the last commit in its log. Nothing is written. */
export interface Pages {
  count: number
  /** Zeros for a page that is missing or that the disk cannot read. */
  read(page: number): Buffer
  close(): void
}

export function openPages(path: string): Pages {
  const file = openSync(path, 'r')
  const log = unlessMissing(() => openSync(`${path}-wal`, 'r'))
  const logged = log === undefined ? undefined : committedFrames(log)
  return {
    count: logged?.count ?? Math.ceil(fstatSync(file).size / PAGE_SIZE),
    read(page) {
      const position = logged?.positions.get(page)
      if (log !== undefined && position !== undefined) return bytesAt(log, position, PAGE_SIZE)
      return page < 1 ? Buffer.alloc(PAGE_SIZE) : bytesAt(file, (page - 1) * PAGE_SIZE, PAGE_SIZE)
    },
    close() {
      closeSync(file)
      if (log !== undefined) closeSync(log)
    },
  }
}

/** The format's version, if the header is still believable. */
export function versionIn(pages: Pages): number | undefined {
  const header = pages.read(1)
  const believable = header.toString('latin1', 0, MAGIC.length) === MAGIC && header.readUInt16BE(VERSION_OFFSET) === 0
  return believable ? header.readUInt32BE(VERSION_OFFSET) : undefined
}

/** A free page still holds the rows that were deleted from it. The pointer maps of auto-vacuum say which are free. */
export function isFree(pages: Pages, page: number): boolean {
  const place = (page - 2) % MAP_SPAN
  return place > 0 && pages.read(page - place)[(place - 1) * MAP_ENTRY] === FREE
}

/** Checksums are ignored, so that one bad frame does not cost all that follow it. */
function committedFrames(log: number): { positions: Map<number, number>; count?: number } {
  const salt = bytesAt(log, 16, 8)
  const positions = new Map<number, number>()
  const pending: [page: number, position: number][] = []
  const { size } = fstatSync(log)
  let count: number | undefined
  for (let at = LOG_HEADER; at + FRAME_HEADER + PAGE_SIZE <= size; at += FRAME_HEADER + PAGE_SIZE) {
    const header = bytesAt(log, at, FRAME_HEADER)
    // Frames with another salt are left over from before the log was last folded in.
    if (!header.subarray(8, 16).equals(salt)) continue
    pending.push([header.readUInt32BE(0), at + FRAME_HEADER])
    const pagesAfterCommit = header.readUInt32BE(4)
    if (pagesAfterCommit === 0) continue
    for (const [page, position] of pending.splice(0)) positions.set(page, position)
    count = pagesAfterCommit
  }
  return { positions, count }
}

function bytesAt(file: number, position: number, length: number): Buffer {
  const bytes = Buffer.alloc(length)
  try {
    readSync(file, bytes, 0, length, position)
  } catch (error) {
    if (codeOf(error) !== 'EIO') throw error
  }
  return bytes
}
