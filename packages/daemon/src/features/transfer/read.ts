import { createHash } from 'node:crypto'
import { HandshakeError } from '@handshake/core/errors'
import { isObject } from '@handshake/core/files'
import { ExportRecord, FORMAT, Header, type Limits, VERSION } from '../../model/export/format.ts'
import { isCrowded } from '../../model/json.ts'
import { oneLine } from '../../model/text.ts'
import { compiled } from '../../system/agents/compiled.ts'
import { NEWLINE } from '../../system/agents/records.ts'

const OPENING = Buffer.from(`{"format":"${FORMAT}"`)
const AGAIN = 'Nothing was imported. Copy it again, or make a new export.'

export const refusals = {
  foreign: () =>
    new HandshakeError(
      'IMPORT_REFUSED',
      'That is not a Handshake export.',
      'Make one with `handshake export SESSION -o FILE`. A copy in Markdown, HTML or JSON cannot be imported.',
    ),
  cut: () => new HandshakeError('IMPORT_REFUSED', 'The export is cut short.', AGAIN),
  corrupt: (cause: string) =>
    new HandshakeError('IMPORT_REFUSED', `The export is corrupt: ${oneLine(cause, 200)}.`, AGAIN),
  oversized: (what: string) =>
    new HandshakeError('TOO_LARGE', `The export is too large: it holds ${what}.`, 'Nothing was imported.'),
  tooNew: (version: number) =>
    new HandshakeError(
      'IMPORT_TOO_NEW',
      `The export was made by a newer Handshake (format ${version}; this one reads up to ${VERSION}).`,
      'Upgrade Handshake, then import it again.',
    ),
}

export function megabytes(bytes: number): string {
  return `${Math.round(bytes / 2 ** 20)} MB`
}

/** A line that is no record that this version knows. */
export interface Unreadable {
  type: 'unreadable'
  value: unknown
  cause: string
}

/** A record that has been checked for its shape, and the line that held it. */
export interface Line {
  record: ExportRecord | Unreadable
  bytes: Buffer
}

const recordIn = compiled(ExportRecord)

/** An export's records, a run for each piece of its bytes. The whole is sound only once the last has been read. */
export async function* recordsIn(bytes: AsyncIterable<Buffer>, limits: Limits): AsyncGenerator<Iterable<Line>> {
  const checksum = createHash('sha256')
  let number = 0
  let ended = false

  function* recordsOn(lines: Buffer[]): Generator<Line> {
    for (const line of lines) {
      if (ended) throw refusals.corrupt('something follows its end')
      if (line.at(-1) !== NEWLINE) throw refusals.cut()
      const value = parse(line, limits)
      const record = ++number === 1 ? checkHeader(value) : (recordIn(value) ?? unreadable(value, number))
      if (record?.type === 'end') {
        if (record.sha256 !== checksum.digest('hex')) throw refusals.corrupt('its checksum does not match')
        ended = true
      } else {
        checksum.update(line)
        if (record) yield { record, bytes: line }
      }
    }
  }

  for await (const lines of linesIn(bytes, limits)) yield recordsOn(lines)
  if (!ended) throw number === 0 ? refusals.foreign() : refusals.cut()
}

function parse(line: Buffer, { values }: Limits): unknown {
  const text = line.toString()
  if (isCrowded(text, values)) throw refusals.oversized(`a line of more than ${values} values`)
  try {
    return JSON.parse(text)
  } catch {
    return undefined
  }
}

function checkHeader(value: unknown): undefined {
  const version = isObject(value) ? value.version : undefined
  if (typeof version === 'number' && version > VERSION) throw refusals.tooNew(version)
  if (!Header.safeParse(value).success) throw refusals.corrupt('its header is wrong')
}

function unreadable(value: unknown, number: number): Unreadable {
  const where = ExportRecord.safeParse(value).error?.issues[0]?.path.join('.')
  return { type: 'unreadable', value, cause: `line ${number} has a wrong ${where || 'shape'}` }
}

async function* linesIn(bytes: AsyncIterable<Buffer>, limits: Limits): AsyncGenerator<Buffer[]> {
  let pieces: Buffer[] = []
  let length = 0
  let total = 0
  for await (const chunk of bytes) {
    const expected = OPENING.subarray(total, total + chunk.length)
    if (!expected.equals(chunk.subarray(0, expected.length))) throw refusals.foreign()
    total += chunk.length
    if (total > limits.total) throw refusals.oversized(`more than ${megabytes(limits.total)}`)
    const lines: Buffer[] = []
    for (let start = 0; start < chunk.length; ) {
      const end = chunk.indexOf(NEWLINE, start) + 1
      const piece = chunk.subarray(start, end || chunk.length)
      pieces.push(piece)
      start += piece.length
      length += piece.length
      if (length > limits.line) throw refusals.oversized(`a line of more than ${megabytes(limits.line)}`)
      if (!end) break
      lines.push(pieces.length === 1 ? piece : Buffer.concat(pieces))
      pieces = []
      length = 0
    }
    yield lines
  }
  if (length > 0) yield [Buffer.concat(pieces)]
}
