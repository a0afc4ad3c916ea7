import { randomUUID } from 'node:crypto'
import { appendFileSync, closeSync, openSync, readSync, unlinkSync } from 'node:fs'
import { join } from 'node:path'
import type { MessageRecord } from '../../model/export/format.ts'
import { compress } from '../../system/store/compression.ts'

const BATCH_LENGTH = 256 * 1024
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

export function batcher(stage: Stage): { add(record: MessageRecord): Promise<void>; finish(): Promise<Batch[]> } {
  const batches: Batch[] = []
  let records: MessageRecord[] = []
  let text = ''
  let total = 0
  let compressing: { brotli: Promise<Buffer>; batch: Omit<Batch, 'extent'> } | undefined

  /** A batch is compressed while the next is read. */
  async function flush(): Promise<void> {
    if (compressing) batches.push({ ...compressing.batch, extent: stage.put(await compressing.brotli) })
    compressing = undefined
    if (!text) return
    const lines = Buffer.from(text)
    total += lines.length
    compressing = { brotli: compress(lines), batch: { size: lines.length, ...(total <= KEPT_BYTES && { records }) } }
    // Nothing waits for it if the export is refused meanwhile.
    compressing.brotli.catch(() => {})
    records = []
    text = ''
  }
  return {
    async add(record) {
      records.push(record)
      text += `${JSON.stringify(record)}\n`
      if (text.length >= BATCH_LENGTH) await flush()
    },
    async finish() {
      while (text || compressing) await flush()
      return batches
    },
  }
}
