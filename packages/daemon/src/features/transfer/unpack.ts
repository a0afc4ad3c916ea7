import { createHash, type Hash } from 'node:crypto'
import type { CheckpointRecord, Limits, RecordOf, SessionRecord } from '../../model/export/format.ts'
import { plausibleTime } from '../../model/time.ts'
import { isSafePath } from '../../system/git/validate-snapshot.ts'
import { keyAfter } from './keys.ts'
import { megabytes, recordsIn, refusals } from './read.ts'
import { type Batch, batcher, type Extent, type Stage } from './stage.ts'

/** An export that has passed every check, with its bulk on the stage. */
export interface Unpacked {
  session: SessionRecord
  batches: Batch[]
  /** The key of the conversation's last message. */
  head: string | null
  checkpoints: CheckpointRecord[]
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

  for await (const record of recordsIn(bytes, limits)) {
    if (!exported) {
      if (record.type !== 'session') throw refusals.corrupt('it does not start with a session')
      exported = { session: record, batches: [], head: record.after, checkpoints: [], blobs: blobs.whole }
    } else if (record.type === 'message') {
      if (record.key !== keyAfter(exported.head, record) || record.time !== plausibleTime(record.time))
        throw refusals.corrupt('a message is out of place')
      if (++messageCount > limits.messages) throw refusals.oversized(`more than ${limits.messages} messages`)
      exported.head = record.key
      await messages.add(record)
    } else if (record.type === 'checkpoint') {
      notesLength += JSON.stringify(record).length
      if (notesLength > limits.line) throw refusals.oversized(`more than ${megabytes(limits.line)} of checkpoints`)
      exported.checkpoints.push(record)
    } else if (record.type === 'blob') blobs.add(record)
    else if (record.type === 'snapshot' && !exported.files) exported.files = record
    else if (record.type === 'origin' && !exported.origin) exported.origin = record
    else if (record.type !== 'handoff') throw refusals.corrupt(`it has a second ${record.type}`)
  }
  if (!exported) throw refusals.corrupt('it holds no session')
  checkWhole(exported)
  return { ...exported, batches: await messages.finish() }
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
): { whole: Map<string, Extent>; add(piece: RecordOf<'blob'>): void } {
  const whole = new Map<string, Extent>()
  let open: (Extent & { digest: Hash }) | undefined
  function add({ hash, data, last }: RecordOf<'blob'>): void {
    const bytes = Buffer.from(data, 'base64')
    const { start } = stage.put(bytes)
    open ??= { start, length: 0, digest: createHash('sha256') }
    if (start !== open.start + open.length) throw refusals.corrupt('a file is interrupted')
    open.length += bytes.length
    open.digest.update(bytes)
    if (open.length > limits.blob) throw refusals.oversized(`a file of more than ${megabytes(limits.blob)}`)
    if (!last) return
    if (open.digest.digest('hex') !== hash) throw refusals.corrupt('a file does not match its hash')
    whole.set(hash, { start: open.start, length: open.length })
    open = undefined
    if (whole.size > limits.files) throw refusals.oversized(`more than ${limits.files} files`)
  }
  return { whole, add }
}
