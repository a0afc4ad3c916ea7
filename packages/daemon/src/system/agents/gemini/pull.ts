import { dirname } from 'node:path'
import { jsonIn } from '../../../model/json.ts'
import type { Batch, Source } from '../agent.ts'
import { pullLines } from '../jsonl-file.ts'
import { toLines } from '../records.ts'
import { pullDocument } from './document.ts'
import { directoryOf, isHashed } from './projects.ts'

/** The record of our own that opens a saved session, since none of Gemini's names the directory. */
const DIRECTORY_LINE = /^\{"\$directory":[^\n]*\n/gm
/** A reply, then Gemini's note of the time, then the same reply again. */
const REPLACED_REPLY =
  /(?<=^|\n)(\{"id":"[\w-]+","timestamp":"[^"\n]+","type":"gemini",)[^\n]*\n(?=(?:\{"\$set":[^\n]*\n)?(\1[^\n]*))/g

export async function* pull(source: Source, cursor: unknown): AsyncGenerator<Batch> {
  const chats = source.parent ? dirname(dirname(source.path)) : dirname(source.path)
  const batches = source.path.endsWith('.json') ? pullDocument(source, cursor) : pullLines(source.path, cursor)
  let first = cursor === undefined
  let read = false
  for await (const batch of batches) {
    const $directory = first || batch.restart ? directoryOf(dirname(chats)) : undefined
    const opening = toLines($directory ? [{ $directory }] : [])
    yield { ...batch, lines: Buffer.concat([opening, withoutReplacedReplies(batch.lines)]) }
    first = false
    read = true
  }
  const $directory = !read && !first && isHashed(source.path) ? directoryOf(dirname(chats)) : undefined
  if ($directory) yield { lines: toLines([{ $directory }]), cursor }
}

/**
 * Gemini logs a reply without its calls, and at once again with them. Taken alone, the first would pass for the end of
 * the turn. The second replaces it, so nothing is lost, unless either is damaged.
 */
function withoutReplacedReplies(lines: Buffer): Buffer {
  return edited(lines, (text) =>
    text.replace(REPLACED_REPLY, (first, _, second) => (jsonIn(first) && jsonIn(second) ? '' : first)),
  )
}

/** Saved batches as the log that Gemini reads. */
export function* asLog(batches: Iterable<Buffer>): Generator<Buffer> {
  for (const batch of batches) yield edited(batch, (text) => text.replace(DIRECTORY_LINE, ''))
}

/** Latin-1 maps bytes to characters one to one, so all else stays as it was. */
function edited(lines: Buffer, edit: (text: string) => string): Buffer {
  return Buffer.from(edit(lines.toString('latin1')), 'latin1')
}
