// The daemon reads and writes files, so what goes through stdin or stdout passes through one.
import { createReadStream, createWriteStream, mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { pipeline } from 'node:stream/promises'
import { INTERRUPTIONS } from './interruptions.ts'
import { clean } from './terminal/clean.ts'

/** In place of a file's name: stdin or stdout. */
export const STANDARD_STREAM = '-'

/** A path in a private folder, which goes when this process ends. */
export function passingFile(): string {
  const folder = mkdtempSync(join(tmpdir(), 'handshake-'))
  const remove = (): void => rmSync(folder, { recursive: true, force: true })
  process.once('exit', remove)
  for (const signal of INTERRUPTIONS)
    process.once(signal, () => {
      remove()
      process.kill(process.pid, signal)
    })
  return join(folder, 'stdin')
}

export async function stdinAsFile(): Promise<string> {
  const file = passingFile()
  await pipeline(process.stdin, createWriteStream(file))
  return file
}

/** Byte for byte, except on a terminal. */
export async function printFile(file: string): Promise<void> {
  const { stdout } = process
  if (!stdout.isTTY) return pipeline(createReadStream(file), stdout, { end: false })
  for await (const text of createReadStream(file, 'utf8')) stdout.write(clean(text))
}
