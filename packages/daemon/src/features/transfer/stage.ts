import { randomUUID } from 'node:crypto'
import { appendFileSync, closeSync, openSync, readSync, unlinkSync } from 'node:fs'
import { join } from 'node:path'
import type { MessageRecord } from '../../model/export/format.ts'
import { compress } from '../../system/store/compression.ts'

const BATCH_LENGTH = 256 * 1024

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
}

export function batcher(stage: Stage): { add(record: MessageRecord): Promise<void>; finish(): Promise<Batch[]> } {
  const batches: Batch[] = []
  let text = ''
  async function flush(): Promise<Batch[]> {
    const lines = Buffer.from(text)
    text = ''
    if (lines.length > 0) batches.push({ extent: stage.put(await compress(lines)), size: lines.length })
    return batches
  }
  return {
    async add(record) {
      text += `${JSON.stringify(record)}\n`
      if (text.length >= BATCH_LENGTH) await flush()
    },
    finish: flush,
  }
}
