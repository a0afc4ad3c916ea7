import { createHash } from 'node:crypto'
import { HandshakeError } from '@handshake/core/errors'
import { isObject } from '@handshake/core/files'
import { ExportRecord, FORMAT, Header, type Limits, VERSION } from '../../model/export/format.ts'
import { isCrowded } from '../../model/json.ts'
import { oneLine } from '../../model/text.ts'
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

/** An export's records, each checked for its shape. The whole is sound only once the last has been read. */
export async function* recordsIn(
  bytes: AsyncIterable<Buffer>,
  limits: Limits,
): AsyncGenerator<ExportRecord | Unreadable> {
  const checksum = createHash('sha256')
  let number = 0
  let ended = false
  for await (const line of linesIn(bytes, limits)) {
    if (ended) throw refusals.corrupt('something follows its end')
    if (line.at(-1) !== NEWLINE) throw refusals.cut()
    const value = parse(line, limits)
    const record = ++number === 1 ? checkHeader(value) : checked(value, number)
    if (record?.type === 'end') {
      if (record.sha256 !== checksum.digest('hex')) throw refusals.corrupt('its checksum does not match')
      ended = true
    } else {
      checksum.update(line)
      if (record) yield record
    }
  }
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

function checked(value: unknown, number: number): ExportRecord | Unreadable {
  const { data, error } = ExportRecord.safeParse(value)
  if (data) return data
  return {
    type: 'unreadable',
    value,
    cause: `line ${number} has a wrong ${error.issues[0]?.path.join('.') || 'shape'}`,
  }
}

async function* linesIn(bytes: AsyncIterable<Buffer>, limits: Limits): AsyncGenerator<Buffer> {
  let pieces: Buffer[] = []
  let length = 0
  let total = 0
  for await (const chunk of bytes) {
    const expected = OPENING.subarray(total, total + chunk.length)
    if (!expected.equals(chunk.subarray(0, expected.length))) throw refusals.foreign()
    total += chunk.length
    if (total > limits.total) throw refusals.oversized(`more than ${megabytes(limits.total)}`)
    for (let start = 0; start < chunk.length; ) {
      const end = chunk.indexOf(NEWLINE, start) + 1
      const piece = chunk.subarray(start, end || chunk.length)
      pieces.push(piece)
      start += piece.length
      length += piece.length
      if (length > limits.line) throw refusals.oversized(`a line of more than ${megabytes(limits.line)}`)
      if (!end) break
      yield Buffer.concat(pieces)
      pieces = []
      length = 0
    }
  }
  if (length > 0) yield Buffer.concat(pieces)
}
