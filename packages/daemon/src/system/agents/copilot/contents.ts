// One file holds a session, its subagents and each of its images once. This finds them, reading each byte once.
import { closeSync, fstatSync, openSync, readSync } from 'node:fs'
import { unlessMissing } from '@handshake/core/errors'
import { z } from 'zod'
import { jsonIn } from '../../../model/json.ts'
import { MAX_LINE_BYTES } from '../jsonl-file.ts'
import { optionalText } from '../lenient.ts'
import { NEWLINE } from '../records.ts'

const BLOCK_BYTES = 256 * 1024
const AGENT_ID = /"agentId":"([\w-]+)"/g

const Started = z.object({ agentId: z.string().regex(/^[\w-]+$/), data: z.object({ toolCallId: optionalText }) })
const Asset = z.object({ data: z.object({ assetId: z.string(), data: z.string() }) })

export interface Subagent {
  callId?: string
  /** Where the file last names it. */
  lastSeen: number
}

export interface Contents {
  inode: number
  scanned: number
  subagents: Map<string, Subagent>
  assets: Map<string, { start: number; length: number }>
}

const known = new Map<string, Contents>()

export function isKnown(path: string): boolean {
  return known.has(path)
}

export function contentsOf(path: string): Contents | undefined {
  return withFile(path, (fd) => {
    const { ino: inode, size } = fstatSync(fd)
    const before = known.get(path)
    const contents: Contents =
      before?.inode === inode && before.scanned <= size
        ? before
        : { inode, scanned: 0, subagents: new Map(), assets: new Map() }
    known.set(path, contents)
    for (let length = BLOCK_BYTES; contents.scanned < size; ) {
      const block = readAt(fd, contents.scanned, Math.min(length, size - contents.scanned))
      const whole = block.lastIndexOf(NEWLINE) + 1
      if (whole === 0 && block.length < length) break
      scan(contents, block.subarray(0, whole))
      contents.scanned += whole || (length >= MAX_LINE_BYTES ? length : 0)
      length = whole || length >= MAX_LINE_BYTES ? BLOCK_BYTES : length * 2
    }
    return contents
  })
}

/** An image, in base64. */
export function assetIn(path: string, assetId: string): string | undefined {
  const place = contentsOf(path)?.assets.get(assetId)
  const line = place && withFile(path, (fd) => readAt(fd, place.start, place.length))
  const asset = line && Asset.safeParse(jsonIn(line.toString())).data?.data
  return asset?.assetId === assetId ? asset.data : undefined
}

function scan({ scanned, subagents, assets }: Contents, lines: Buffer): void {
  for (const { line } of linesWith(lines, '"subagent.started"')) {
    const started = Started.safeParse(jsonIn(line.toString())).data
    if (started && !subagents.has(started.agentId))
      subagents.set(started.agentId, { callId: started.data.toolCallId, lastSeen: 0 })
  }
  for (const { line, start } of linesWith(lines, '"session.binary_asset"')) {
    const assetId = /"assetId":"([^"]+)"/.exec(line.toString('latin1'))?.[1]
    if (assetId) assets.set(assetId, { start: scanned + start, length: line.length })
  }
  if (subagents.size === 0) return
  for (const { 1: id = '', index } of lines.toString('latin1').matchAll(AGENT_ID)) {
    const subagent = subagents.get(id)
    if (subagent) subagent.lastSeen = scanned + index
  }
}

/** The lines that hold a text, each with its newline if it has one. */
export function* linesWith(lines: Buffer, text: string): Generator<{ line: Buffer; start: number }> {
  for (let found = lines.indexOf(text); found >= 0; ) {
    const start = lines.lastIndexOf(NEWLINE, found) + 1
    const end = lines.indexOf(NEWLINE, found) + 1 || lines.length
    yield { line: lines.subarray(start, end), start }
    found = lines.indexOf(text, end)
  }
}

function withFile<T>(path: string, use: (fd: number) => T): T | undefined {
  const fd = unlessMissing(() => openSync(path, 'r'))
  if (fd === undefined) return undefined
  try {
    return use(fd)
  } finally {
    closeSync(fd)
  }
}

function readAt(fd: number, position: number, length: number): Buffer {
  const buffer = Buffer.allocUnsafe(length)
  return buffer.subarray(0, readSync(fd, buffer, 0, length, position))
}
