import { readFile, stat } from 'node:fs/promises'
import { z } from 'zod'
import { digestOf } from '../../../model/hash.ts'
import { isShallow, jsonIn } from '../../../model/json.ts'
import type { Batch, Source } from '../agent.ts'
import { BATCH_BYTES, MAX_LINE_BYTES } from '../jsonl-file.ts'
import { parseRecords } from '../records.ts'
import { callsIn, keyOf, Line, TurnEnd, typedIn } from './lines.ts'
import { type Place, placeOf } from './places.ts'
import { linesOfText } from './plain-text.ts'
import { type Call, resultsOf } from './results.ts'
import { directoryOf } from './slug.ts'
import { storedOf } from './stores.ts'
import { withoutUserInfo } from './user-info.ts'

const Facts = z.object({ cwd: z.string().optional(), title: z.string().optional(), model: z.string().optional() })

const Cursor = z.object({
  /** How many lines are saved, and their digest. The next prompt removes a turn's end, so that is counted apart. */
  count: z.number(),
  digest: z.string(),
  end: z.string(),
  facts: Facts,
  /** A 1 for each call whose result is saved. */
  answered: z.string(),
})
type Cursor = z.infer<typeof Cursor>

/**
 * Cursor rewrites a transcript, so all of it is read each time, and only what is new is given. Records of our own add what
 * it lacks: `$facts`, the `$time` of its last line, and each `$result` that a store has.
 */
export async function* pull({ path, updatedAt }: Source, saved: unknown): AsyncGenerator<Batch> {
  const place = placeOf(path)
  if (!place) return
  if ((await stat(path)).size > MAX_LINE_BYTES) {
    if (saved !== 'oversized') yield { lines: Buffer.alloc(0), cursor: 'oversized', oversized: 1, last: true }
    return
  }
  const lines = linesIn(path, await readFile(path))
  // It may be in the middle of being rewritten.
  if (lines.length === 0) return
  const end = TurnEnd.safeParse(jsonIn(lines.at(-1) ?? '')).success ? (lines.pop() ?? '') : ''

  const before = Cursor.safeParse(saved).data
  const known = before && digestOf(lines.slice(0, before.count)) === before.digest ? before : undefined
  const fresh = lines.slice(known?.count)
  const freshEnd = end && (fresh.length > 0 || digestOf(end) !== known?.end) ? [end] : []
  const time = fresh.length + freshEnd.length > 0 ? [JSON.stringify({ $time: updatedAt })] : []
  const { facts, results, answered } = additions(place, lines, before?.facts, known?.answered)
  const freshFacts = digestOf(facts) === digestOf(known?.facts ?? {}) ? [] : [JSON.stringify({ $facts: facts })]

  const news = [...freshFacts, ...fresh.toSpliced(-1, 0, ...time), ...results, ...freshEnd]
  const cursor: Cursor = { count: lines.length, digest: digestOf(lines), end: digestOf(end), facts, answered }
  if (news.length > 0) yield* inBatches(news, cursor, saved !== undefined && !known)
}

function linesIn(path: string, bytes: Buffer): string[] {
  // Unlike toString, this drops a byte order mark.
  const text = new TextDecoder().decode(bytes)
  const lines = path.endsWith('.txt') ? linesOfText(text).map((record) => JSON.stringify(record)) : text.split('\n')
  // The last line may be half written.
  if (jsonIn(lines.at(-1) ?? '') === undefined) lines.pop()
  return lines.flatMap(withoutUserInfo).filter((line) => line.trim())
}

function additions(place: Place, lines: string[], known: Cursor['facts'] = {}, answered = '') {
  const stored = storedOf(place)
  const facts = {
    cwd: stored.cwd ?? known.cwd ?? directoryOf(place.slug),
    title: stored.title ?? known.title,
    model: stored.model ?? known.model,
  }
  const calls = stored.calls.length > 0 ? callsOf(lines) : []
  const found = resultsOf(calls, stored.calls)
  const results = calls.flatMap(({ id }, at) =>
    found[at] && answered[at] !== '1' ? JSON.stringify({ $result: { call: id, ...found[at] } }) : [],
  )
  const marks = calls.map((_, at) => (found[at] || answered[at] === '1' ? '1' : '0')).join('')
  return { facts, results, answered: marks || answered }
}

/** With the ids that the reader gives them. */
function callsOf(lines: string[]): (Call & { id: string })[] {
  let [key, prompt] = ['', '']
  return [...parseRecords(Buffer.from(lines.join('\n')))].flatMap((record) => {
    const line = isShallow(record) && Line.safeParse(record).data
    if (!line) return []
    key = keyOf(line, key)
    if (line.role === 'user') prompt = typedIn(line.message.content) || prompt
    return callsIn(line, key).map((call) => ({ ...call, prompt }))
  })
}

/** A save that is cut short starts again, and the keys keep it from doubling anything. */
function* inBatches(records: string[], cursor: Cursor, restarts: boolean): Generator<Batch> {
  let [lines, restart] = ['', restarts]
  for (const record of records) {
    if (lines.length >= BATCH_BYTES) {
      yield { lines: Buffer.from(lines), cursor: 'unfinished', restart }
      lines = ''
      restart = false
    }
    lines += `${record}\n`
  }
  yield { lines: Buffer.from(lines), cursor, restart, last: true }
}
