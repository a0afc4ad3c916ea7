import { createHash, type Hash } from 'node:crypto'
import { isObject } from '@handshake/core/files'
import {
  type CheckpointRecord,
  type Limits,
  MessageRecord,
  type RecordOf,
  type SessionRecord,
} from '../../model/export/format.ts'
import { isNote, type NoteRecord } from '../../model/export/notes.ts'
import { plausibleTime } from '../../model/time.ts'
import { isSafePath } from '../../system/git/validate-snapshot.ts'
import { keyAfter } from './keys.ts'
import { type Line, megabytes, recordsIn, refusals } from './read.ts'
import { type Batch, batcher, type Extent, type Stage } from './stage.ts'

/** An export that has passed every check, with its bulk on the stage. */
export interface Unpacked {
  session: SessionRecord
  batches: Batch[]
  /** The key of the conversation's last message. */
  head: string | null
  checkpoints: CheckpointRecord[]
  notes: NoteRecord[]
  /** How many records were left out. */
  unreadable: number
  blobs: Map<string, Extent>
  files?: RecordOf<'snapshot'>
  origin?: RecordOf<'origin'>
}

export async function unpack(bytes: AsyncIterable<Buffer>, stage: Stage, limits: Limits): Promise<Unpacked> {
  const messages = batcher(stage)
  const blobs = blobCollector(stage, limits)
  let exported: Unpacked | undefined
  let messageCount = 0
  let notesLength = 0
  /** The line before may have been a message, so the next need not follow the last. */
  let afterGap = false

  function take({ record: read, bytes: line }: Line): void {
    if (!exported) {
      if (read.type !== 'session')
        throw refusals.corrupt(read.type === 'unreadable' ? read.cause : 'it does not start with a session')
      const nothing = { batches: [], checkpoints: [], notes: [], unreadable: 0 }
      exported = { session: read, head: read.after, blobs: blobs.whole, ...nothing }
      return
    }
    const isBad = read.type === 'unreadable' || (read.type === 'message' && read.time !== plausibleTime(read.time))
    if (isBad) exported.unreadable++
    const record = isBad ? emptyMessage(read.type === 'unreadable' ? read.value : read, exported.head) : read
    if (!record) {
      afterGap = true
      blobs.interrupt()
    } else if (record.type === 'message') {
      if (!afterGap && record.key !== keyAfter(exported.head, record))
        throw refusals.corrupt('a message is out of place')
      if (++messageCount > limits.messages) throw refusals.oversized(`more than ${limits.messages} messages`)
      exported.head = record.key
      afterGap = false
      messages.add(record, isBad ? undefined : line)
    } else if (record.type === 'checkpoint' || isNote(record)) {
      notesLength += JSON.stringify(record).length
      if (notesLength > limits.line)
        throw refusals.oversized(`more than ${megabytes(limits.line)} of checkpoints and notes`)
      if (record.type === 'checkpoint') exported.checkpoints.push(record)
      else exported.notes.push(record)
    } else if (record.type === 'blob') blobs.add(record)
    else if (record.type === 'snapshot' && !exported.files) exported.files = record
    else if (record.type === 'origin' && !exported.origin) exported.origin = record
    else if (record.type !== 'handoff') throw refusals.corrupt(`it has a second ${record.type}`)
  }

  for await (const run of recordsIn(bytes, limits)) {
    for (const line of run) take(line)
    await messages.keepUp()
  }
  if (!exported) throw refusals.corrupt('it holds no session')
  if (exported.unreadable > 0) standAlone(exported)
  checkWhole(exported)
  return { ...exported, batches: await messages.finish() }
}

/** A bad message keeps its place if its key is whole, since later ones are named after it. A key gives its role and time. */
function emptyMessage(value: unknown, previous: string | null): MessageRecord | undefined {
  const key = isObject(value) ? value.key : undefined
  if (typeof key !== 'string') return undefined
  const time = plausibleTime(Number.parseInt(key, 10))
  const role = MessageRecord.shape.role.options.find((role) => keyAfter(previous, { role, time }) === key)
  return role && { type: 'message', key, inherited: false, role, time, parts: [] }
}

/** Keeps the records that named one that was left out. */
function standAlone({ session, head, files, origin, checkpoints, blobs }: Unpacked): void {
  if (origin?.bundle && !blobs.has(origin.bundle)) origin.bundle = null
  if (!files || checkpoints.some(({ id }) => id === files.checkpoint)) return
  const notes = { title: null, summary: null, decisions: null }
  const position = { id: files.checkpoint, head, createdAt: session.updatedAt }
  checkpoints.push({ type: 'checkpoint', kind: 'response', inherited: false, ...position, ...notes })
}

function checkWhole({ files, origin, checkpoints, blobs }: Unpacked): void {
  if (origin?.bundle && !blobs.has(origin.bundle)) throw refusals.corrupt('its commits are missing')
  if (new Set(checkpoints.map(({ id }) => id)).size < checkpoints.length)
    throw refusals.corrupt('two checkpoints have one id')
  if (!files) return
  if (!checkpoints.some(({ id }) => id === files.checkpoint)) throw refusals.corrupt('its snapshot has no checkpoint')
  const unsafe = files.snapshot.changes.find(({ path }) => !isSafePath(path))
  if (unsafe) throw refusals.corrupt(`the path ${JSON.stringify(unsafe.path)} leads out of the project or into .git`)
}

/** A blob's pieces follow one another, so they make one extent. */
function blobCollector(
  stage: Stage,
  limits: Limits,
): { whole: Map<string, Extent>; add(piece: RecordOf<'blob'>): void; interrupt(): void } {
  const whole = new Map<string, Extent>()
  let open: (Extent & { hash: string; digest: Hash }) | undefined
  /** A line was left out, which may have been a piece of the file that is being read. */
  let interrupted = false
  function add({ hash, data, last }: RecordOf<'blob'>): void {
    const bytes = Buffer.from(data, 'base64')
    const { start } = stage.put(bytes)
    if (interrupted && open?.hash !== hash) open = undefined
    open ??= { start, length: 0, hash, digest: createHash('sha256') }
    if (start !== open.start + open.length) throw refusals.corrupt('a file is interrupted')
    open.length += bytes.length
    open.digest.update(bytes)
    if (open.length > limits.blob) throw refusals.oversized(`a file of more than ${megabytes(limits.blob)}`)
    if (!last) return
    if (open.digest.digest('hex') === hash) whole.set(hash, { start: open.start, length: open.length })
    else if (!interrupted) throw refusals.corrupt('a file does not match its hash')
    open = undefined
    interrupted = false
    if (whole.size > limits.files) throw refusals.oversized(`more than ${limits.files} files`)
  }
  function interrupt(): void {
    interrupted = true
  }
  return { whole, add, interrupt }
}
