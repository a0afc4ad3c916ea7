import { readFile, stat } from 'node:fs/promises'
import { z } from 'zod'
import { isShallow, jsonIn } from '../../../model/json.ts'
import type { Batch, Source } from '../agent.ts'
import { BATCH_BYTES } from '../jsonl-file.ts'

export const MAX_DOCUMENT_BYTES = 256 * 1024 * 1024

const Document = z.looseObject({ messages: z.array(z.unknown()) })

/** An older session is one document, rewritten on every change. It is saved as the log that Gemini would make of it. */
export async function* pullDocument({ path, stamp }: Source, cursor: unknown): AsyncGenerator<Batch> {
  if (cursor === stamp) return
  const oversized = (await stat(path)).size > MAX_DOCUMENT_BYTES
  let restart = cursor !== undefined
  let lines = ''
  for (const record of oversized ? [] : recordsIn(await readFile(path, 'utf8'))) {
    if (lines.length >= BATCH_BYTES) {
      yield { lines: Buffer.from(lines), cursor: 'unfinished', restart }
      lines = ''
      restart = false
    }
    lines += `${record}\n`
  }
  yield { lines: Buffer.from(lines), cursor: stamp, restart, oversized: Number(oversized), last: true }
}

function* recordsIn(text: string): Generator<string> {
  const document = Document.safeParse(jsonIn(text)).data
  if (!document || !isShallow(document)) return yield* splitByLayout(text)
  const { messages, ...header } = document
  for (const record of [header, ...messages]) yield JSON.stringify(record)
}

/** Gemini indents by two, so the messages of a document that cannot be taken whole can still be told apart. */
function splitByLayout(text: string): string[] {
  const [opening = '', ...messages] = text.split(/\n {4}(?=\{\n)/)
  const records = [
    opening.replace(/,\n {2}"messages": \[$/, '}'),
    ...messages.map((message) => message.replace(/(?<=\n {4}\})(?:,|\n {2}\].*)$/s, '')),
  ]
  return records.map((record) => record.replace(/\n */g, ''))
}
