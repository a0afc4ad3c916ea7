import { isObject } from '@handshake/core/files'
import { z } from 'zod'
import { jsonIn } from '../../../model/json.ts'
import type { Batch, Source } from '../agent.ts'
import { openingOf, pullLines } from '../jsonl-file.ts'
import { NEWLINE, parseRecords, toLines } from '../records.ts'
import { assetIn, linesWith } from './contents.ts'
import { NAMED, namingOf } from './workspace.ts'

const HEADER_BYTES = 16 * 1024

const Cursor = z.object({ file: z.unknown().optional(), naming: z.string().optional() })

/**
 * A session gets every line of its file, so that it can be put back whole, and a subagent its own. A reader sees one
 * record at a time, so an image goes into the records that refer to it, and the session's name becomes a record.
 */
export function pull(source: Source, cursor: unknown): AsyncIterable<Batch> {
  const [, agentId] = source.nativeId.split('/')
  return agentId ? pullSubagent(source.path, agentId, cursor) : pullSession(source.path, cursor)
}

async function* pullSession(path: string, saved: unknown): AsyncGenerator<Batch> {
  let cursor = Cursor.safeParse(saved).data ?? {}
  const data = namingOf(path)
  const naming = data.name && JSON.stringify(data)
  const named = toLines([{ type: NAMED, data }])
  for await (const batch of pullLines(path, cursor.file)) {
    const told = batch.restart ? undefined : cursor.naming
    const tells = batch.last && naming && naming !== told
    cursor = { file: batch.cursor, naming: tells ? naming : told }
    const lines = withImages(path, batch.lines)
    yield { ...batch, cursor, lines: tells ? Buffer.concat([ended(lines), named]) : lines }
  }
  if (cursor.file && naming && naming !== cursor.naming) yield { lines: named, cursor: { ...cursor, naming } }
}

async function* pullSubagent(path: string, agentId: string, saved: unknown): AsyncGenerator<Batch> {
  let begins = saved === undefined
  for await (const batch of pullLines(path, saved)) {
    const own = [...linesWith(batch.lines, `"agentId":"${agentId}"`)].map(({ line }) => line)
    const header = begins || batch.restart ? [headerFor(path, agentId)] : []
    begins = false
    yield { ...batch, oversized: 0, lines: withImages(path, Buffer.concat([...header, ...own])) }
  }
}

/** The session's first event, which names the directory, marked as the subagent's. */
function headerFor(path: string, agentId: string): Buffer {
  const [first] = parseRecords(openingOf(path, HEADER_BYTES) ?? Buffer.alloc(0))
  return toLines([{ ...(isObject(first) && first.type === 'session.start' && first), type: 'session.start', agentId }])
}

function withImages(path: string, lines: Buffer): Buffer {
  return changingReferences(lines, (reference, assetId) => ({ data: assetIn(path, assetId), ...reference }))
}

/** A session's lines as Copilot wrote them. */
export function asWritten(lines: Buffer): Buffer {
  const events = replacing(lines, `{"type":"${NAMED}"`, () => Buffer.alloc(0))
  return changingReferences(events, ({ data: _, ...reference }) => reference)
}

function changingReferences(
  lines: Buffer,
  change: (reference: Record<string, unknown>, assetId: string) => object,
): Buffer {
  return replacing(lines, '"assetId":"', (line) => {
    const event = jsonIn(line.toString())
    if (!isObject(event) || !isObject(event.data)) return line
    const { data } = event
    const [holder, key] = isObject(data.result) ? [data.result, 'binaryResultsForLlm'] : [data, 'attachments']
    const references = holder[key]
    if (!Array.isArray(references)) return line
    holder[key] = references.map((each: unknown) =>
      isObject(each) && typeof each.assetId === 'string' ? change(each, each.assetId) : each,
    )
    return toLines([event])
  })
}

function replacing(lines: Buffer, text: string, replace: (line: Buffer) => Buffer): Buffer {
  const pieces: Buffer[] = []
  let end = 0
  for (const { line, start } of linesWith(lines, text)) {
    pieces.push(lines.subarray(end, start), replace(line))
    end = start + line.length
  }
  return end === 0 ? lines : Buffer.concat([...pieces, lines.subarray(end)])
}

function ended(lines: Buffer): Buffer {
  return lines.length === 0 || lines.at(-1) === NEWLINE ? lines : Buffer.concat([lines, Buffer.of(NEWLINE)])
}
