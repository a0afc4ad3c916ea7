import { createReadStream } from 'node:fs'
import { open, rename, stat, writeFile } from 'node:fs/promises'
import { pipeline } from 'node:stream'
import { createGunzip, createGzip } from 'node:zlib'
import { codeOf, HandshakeError, messageOf } from '@handshake/core/errors'
import { limits } from '../../model/export/format.ts'
import { STEP } from './pieces.ts'
import { megabytes, refusals } from './read.ts'

const GZIP_MAGIC = Buffer.from([0x1f, 0x8b])

export function gzipped(lines: AsyncIterable<Buffer>): AsyncIterable<Buffer> {
  return pipeline(lines, createGzip({ chunkSize: STEP }), () => {})
}

/** Writes a file for its owner alone, whole or not at all, and gives its size. A failure may leave the draft. */
export async function writeExport(
  { file, draft }: { file: string; draft: string },
  content: AsyncIterable<Buffer> | Iterable<string>,
): Promise<number> {
  try {
    // Renaming over a device or a pipe would replace it.
    if ((await stat(file).catch(() => undefined))?.isFile() === false) throw new Error('it is not a regular file')
    await writeFile(draft, content, { mode: 0o600, flag: 'wx', flush: true })
    await rename(draft, file)
    return (await stat(file)).size
  } catch (error) {
    if (error instanceof HandshakeError) throw error
    throw new HandshakeError(
      'EXPORT_FAILED',
      `${file} could not be written: ${messageOf(error).replace(` '${draft}'`, '')}`,
      'Name a file in a folder that exists and has room.',
    )
  }
}

/** An export's bytes, decompressed as they are read. */
export async function* readExport(file: string): AsyncGenerator<Buffer> {
  try {
    await checkFile(file)
    yield* pipeline(createReadStream(file), createGunzip({ chunkSize: STEP }), () => {})
  } catch (error) {
    if (error instanceof HandshakeError) throw error
    if (codeOf(error) === 'Z_BUF_ERROR') throw refusals.cut()
    if (codeOf(error)?.startsWith('Z_')) throw refusals.corrupt(`it cannot be decompressed (${messageOf(error)})`)
    throw new HandshakeError('IMPORT_REFUSED', `${file} could not be read: ${messageOf(error)}`, 'Check the name.')
  }
}

async function checkFile(file: string): Promise<void> {
  const stats = await stat(file)
  if (!stats.isFile()) throw new Error('it is not a regular file')
  if (stats.size > limits.total) throw refusals.oversized(`more than ${megabytes(limits.total)}`)
  const handle = await open(file)
  const { buffer } = await handle.read({ buffer: Buffer.alloc(GZIP_MAGIC.length) }).finally(() => handle.close())
  if (!buffer.equals(GZIP_MAGIC)) throw refusals.foreign()
}
