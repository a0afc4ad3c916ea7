import { createHash } from 'node:crypto'
import type { Git } from './run.ts'

const BATCH_BYTES = 8 * 1024 * 1024
const MAX_HEADER_BYTES = 100
export const SHA1_LENGTH = 40

export interface SizedBlob {
  oid: string
  size: number
}

/** The id that git gives to some content, in a repository whose ids look like `sample`. */
export function blobIdOf(content: Buffer | string, sample: string): string {
  const hash = createHash(sample.length === SHA1_LENGTH ? 'sha1' : 'sha256')
  return hash
    .update(`blob ${Buffer.byteLength(content)}\0`)
    .update(content)
    .digest('hex')
}

/** What git-lfs commits in place of a file with this SHA-256. */
export function lfsPointer(hash: string, size: number): string {
  return `version https://git-lfs.github.com/spec/v1\noid sha256:${hash}\nsize ${size}\n`
}

function parseHeader(line: string): SizedBlob | undefined {
  const [oid, type, size] = line.split(' ')
  return oid && type === 'blob' ? { oid, size: Number(size) } : undefined
}

/** The sizes of those blobs that the repository has. */
export async function blobSizes(git: Git, oids: readonly string[]): Promise<Map<string, number>> {
  if (oids.length === 0) return new Map()
  const { stdout } = await git(['cat-file', '--batch-check', '--buffer'], { input: `${oids.join('\n')}\n` })
  const blobs = stdout
    .toString()
    .split('\n')
    .flatMap((line) => parseHeader(line) ?? [])
  return new Map(blobs.map(({ oid, size }) => [oid, size]))
}

/** The bytes of those blobs that the repository has, fetched a few megabytes at a time. */
export async function* readBlobs(git: Git, blobs: readonly SizedBlob[]): AsyncGenerator<[oid: string, bytes: Buffer]> {
  let input = ''
  let maxOutputBytes = 0
  for (const [position, { oid, size }] of blobs.entries()) {
    input += `${oid}\n`
    maxOutputBytes += size + MAX_HEADER_BYTES
    if (maxOutputBytes < BATCH_BYTES && position < blobs.length - 1) continue
    yield* parseBatch((await git(['cat-file', '--batch', '--buffer'], { input, maxOutputBytes })).stdout)
    input = ''
    maxOutputBytes = 0
  }
}

function* parseBatch(output: Buffer): Generator<[oid: string, bytes: Buffer]> {
  for (let start = 0, end = output.indexOf('\n'); end !== -1; end = output.indexOf('\n', start)) {
    const blob = parseHeader(output.toString('latin1', start, end))
    start = end + 1
    if (!blob) continue
    yield [blob.oid, output.subarray(start, start + blob.size)]
    start += blob.size + 1
  }
}

/** Those of some commits that the repository does not have. */
export async function missingCommits(git: Git, oids: readonly string[]): Promise<string[]> {
  if (oids.length === 0) return []
  const { stdout } = await git(['cat-file', '--batch-check'], { input: `${oids.join('\n')}\n` })
  const lines = stdout.toString().split('\n')
  return oids.filter((oid, index) => !lines[index]?.startsWith(`${oid} commit `))
}
