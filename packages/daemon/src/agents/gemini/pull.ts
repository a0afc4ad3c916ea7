import { readFile } from 'node:fs/promises'
import { dirname } from 'node:path'
import { z } from 'zod'
import type { Batch, Source } from '../agent.ts'
import { pullLines } from '../jsonl-file.ts'
import { toLines } from '../records.ts'
import { ownerOf } from './projects.ts'

const Document = z.looseObject({ messages: z.array(z.unknown()) })

/** The record of our own that opens a saved session, since none of Gemini's names the directory. */
const DIRECTORY_LINE = /^\{"\$directory":[^\n]*\n/
/** A reply, then Gemini's note of the time, then the same reply again. */
const REPLACED_REPLY =
  /(?<=^|\n)(\{"id":"[\w-]+","timestamp":"[^"]+","type":"gemini",)[^\n]*\n(?=(?:\{"\$set":[^\n]*\n)?\1)/g

export async function* pull(source: Source, cursor: unknown): AsyncGenerator<Batch> {
  const chats = source.parent ? dirname(dirname(source.path)) : dirname(source.path)
  const batches = source.path.endsWith('.json') ? pullDocument(source, cursor) : pullLines(source.path, cursor)
  let first = cursor === undefined
  for await (const batch of batches) {
    const $directory = first || batch.restart ? ownerOf(dirname(chats)) : undefined
    const opening = toLines($directory ? [{ $directory }] : [])
    yield { ...batch, lines: Buffer.concat([opening, withoutReplacedReplies(batch.lines)]) }
    first = false
  }
}

/** An older session is one document, rewritten on every change. It is saved as the log that Gemini would make of it. */
async function* pullDocument({ path, stamp }: Source, cursor: unknown): AsyncGenerator<Batch> {
  if (cursor === stamp) return
  const { messages, ...header } = Document.parse(JSON.parse(await readFile(path, 'utf8')))
  yield { lines: toLines([header, ...messages]), cursor: stamp, restart: cursor !== undefined, last: true }
}

/**
 * Gemini logs a reply without its calls, and at once again with them. Taken alone, the first would pass for the end of
 * the turn. The second replaces it, so nothing is lost.
 */
function withoutReplacedReplies(lines: Buffer): Buffer {
  return without(REPLACED_REPLY, lines)
}

/** Saved batches as the log that Gemini reads. */
export function* asLog(batches: Iterable<Buffer>): Generator<Buffer> {
  for (const batch of batches) yield without(DIRECTORY_LINE, batch)
}

/** Latin-1 maps bytes to characters one to one, so all else stays as it was. */
function without(pattern: RegExp, lines: Buffer): Buffer {
  return Buffer.from(lines.toString('latin1').replace(pattern, ''), 'latin1')
}
