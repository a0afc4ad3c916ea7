import { randomUUID } from 'node:crypto'
import { appendFileSync, closeSync, openSync, readSync, unlinkSync } from 'node:fs'
import { join } from 'node:path'
import type { MessageRecord } from '../../model/export/format.ts'
import { toLines } from '../../system/agents/records.ts'
import { compress } from '../../system/store/compression.ts'

const BATCH_BYTES = 256 * 1024
/** So many bytes of an export's records also stay in memory, which spares most sessions a second parse. */
const KEPT_BYTES = 2 * 1024 * 1024

export interface Extent {
  start: number
  length: number
}

/** Room on disk for what has been read but may yet be refused. */
export interface Stage {
  put(bytes: Buffer): Extent
  get(extent: Extent): Buffer
  close(): void
}

export function openStage(folder: string): Stage {
  const path = join(folder, `import-${randomUUID()}.tmp`)
  const file = openSync(path, 'ax+', 0o600)
  // Without a name, it cannot be left behind.
  unlinkSync(path)
  let size = 0
  return {
    put(bytes) {
      appendFileSync(file, bytes)
      size += bytes.length
      return { start: size - bytes.length, length: bytes.length }
    },
    get({ start, length }) {
      const bytes = Buffer.alloc(length)
      readSync(file, bytes, 0, length, start)
      return bytes
    },
    close: () => closeSync(file),
  }
}

/** Some message records, compressed as a chunk. */
export interface Batch {
  extent: Extent
  size: number
  records?: MessageRecord[]
}

export interface Batcher {
  /** `line` is the record as JSON. A batch is compressed on the thread pool, while the next is read. */
  add(record: MessageRecord, line?: Buffer): void
  /** Waits until the batches that are full are on the stage, but for the last. */
  keepUp(): Promise<void>
  finish(): Promise<Batch[]>
}

export function batcher(stage: Stage): Batcher {
  const batches: Batch[] = []
  const compressing: { brotli: Promise<Buffer>; batch: Omit<Batch, 'extent'> }[] = []
  let records: MessageRecord[] = []
  let lines: Buffer[] = []
  let size = 0
  let total = 0

  function close(): void {
    total += size
    const brotli = compress(Buffer.concat(lines))
    // Nothing waits for it if the export is refused meanwhile.
    brotli.catch(() => {})
    compressing.push({ brotli, batch: { size, ...(total <= KEPT_BYTES && { records }) } })
    records = []
    lines = []
    size = 0
  }

  async function put(count: number): Promise<void> {
    for (const { brotli, batch } of compressing.splice(0, count))
      batches.push({ ...batch, extent: stage.put(await brotli) })
  }

  return {
    add(record, line = toLines([record])) {
      records.push(record)
      lines.push(line)
      size += line.length
      if (size >= BATCH_BYTES) close()
    },
    keepUp: () => put(compressing.length - 1),
    async finish() {
      if (size > 0) close()
      await put(compressing.length)
      return batches
    },
  }
}
