// Codex embeds every earlier image again in each compaction, and Claude Code writes an image twice in one record. So
// images are taken out of raw records, stored once as blobs, and put back when the chunk is read.
import { putWholeBlob, readBlob } from './blobs.ts'
import type { Database } from './database.ts'

const QUOTE = 0x22
const MIN_IMAGE_BYTES = 16 * 1024
const PROBE_BYTES = 128
const BASE64 = /^[A-Za-z0-9+/]+$/
/** A data URL, or the base64 of a PNG, JPEG, GIF or WebP. */
const IMAGE_START = /^(?:data:image\/|iVBORw0KGg|\/9j\/|R0lGOD|UklGR)/

export interface SplitImage {
  /** In the lines that are left. */
  position: number
  content: Uint8Array
}

export interface ChunkImage {
  position: number
  blob: string
}

/** The images in some lines, and the lines without them. Looks only at one place in every 16 KB. */
export function splitImages(lines: Buffer): { images: SplitImage[]; rest: Buffer } {
  const images: SplitImage[] = []
  const pieces: Buffer[] = []
  let kept = 0
  let position = 0
  for (let at = 0; at + PROBE_BYTES < lines.length; at += MIN_IMAGE_BYTES - PROBE_BYTES) {
    if (!BASE64.test(lines.toString('latin1', at, at + PROBE_BYTES))) continue
    const start = lines.lastIndexOf(QUOTE, at) + 1
    const end = lines.indexOf(QUOTE, at)
    if (end < 0) break
    if (end - start < MIN_IMAGE_BYTES) continue
    at = end
    if (!IMAGE_START.test(lines.toString('latin1', start, start + PROBE_BYTES))) continue
    position += start - kept
    images.push({ position, content: lines.subarray(start, end) })
    pieces.push(lines.subarray(kept, start))
    kept = end
  }
  return { images, rest: images.length > 0 ? Buffer.concat([...pieces, lines.subarray(kept)]) : lines }
}

export async function putImages(db: Database, split: readonly SplitImage[]): Promise<ChunkImage[]> {
  const images: ChunkImage[] = []
  for (const { position, content } of split) images.push({ position, blob: await putWholeBlob(db, content) })
  return images
}

export function linkImages(db: Database, chunk: number, images: readonly ChunkImage[]): void {
  for (const { position, blob } of images)
    db.run('INSERT INTO chunk_images (chunk, position, blob) VALUES (?, ?, ?)', chunk, position, blob)
}

/** A chunk's records as they were, given what is left of them. */
export function withImages(db: Database, chunk: number, rest: Buffer): Buffer {
  const images = db.all<ChunkImage>('SELECT position, blob FROM chunk_images WHERE chunk = ? ORDER BY position', chunk)
  const last = images.at(-1)
  if (!last) return rest
  const pieces = images.flatMap(({ position, blob }, index) => [
    rest.subarray(images[index - 1]?.position, position),
    readBlob(db, blob) ?? Buffer.alloc(0),
  ])
  return Buffer.concat([...pieces, rest.subarray(last.position)])
}
