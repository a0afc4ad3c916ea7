import { basename } from 'node:path'
import { setImmediate } from 'node:timers/promises'
import { hashOf } from '../../model/hash.ts'
import { LINK_MODE } from '../../system/git/modes.ts'
import type { Side } from './contents.ts'
import { isBinary } from './lines.ts'

/** Git's default. */
const LEAST_SHARED = 0.5
/** Of deleted and added files, since each is held against each. */
const MAX_PAIRS = 250_000
const MAX_TEXT_BYTES = 1024 * 1024

export interface Candidate {
  path: string
  /** Read only when it is needed. */
  side(): Side | undefined
}

/** How many bytes of a text each distinct line makes up. */
type Lines = Map<string, number>

/**
 * The deleted file that each added one came from. Files with the same content are always paired, and texts that share
 * half their lines as far as the deadline allows. An empty file resembles nothing.
 */
export async function findRenames<File extends Candidate>(
  deleted: readonly File[],
  added: readonly File[],
  deadline: number,
): Promise<Map<File, File>> {
  if (deleted.length === 0 || added.length === 0) return new Map()
  const same = await identical(deleted, added)
  const taken = new Set(same.values())
  const [gone, come] = [deleted.filter((file) => !taken.has(file)), added.filter((file) => !same.has(file))]
  const pairs = gone.length * come.length
  return pairs === 0 || pairs > MAX_PAIRS ? same : new Map([...same, ...(await similar(gone, come, deadline))])
}

async function identical<File extends Candidate>(
  deleted: readonly File[],
  added: readonly File[],
): Promise<Map<File, File>> {
  const byContent = new Map<string | undefined, File[]>()
  for (const file of deleted) {
    const content = await fingerprint(file)
    if (content && !byContent.get(content)?.push(file)) byContent.set(content, [file])
  }
  const found = new Map<File, File>()
  for (const file of added) {
    const twins = byContent.get(await fingerprint(file)) ?? []
    const namesake = twins.findIndex(({ path }) => basename(path) === basename(file.path))
    const [source] = twins.splice(Math.max(0, namesake), 1)
    if (source) found.set(file, source)
  }
  return found
}

async function fingerprint(file: Candidate): Promise<string | undefined> {
  await setImmediate()
  const side = file.side()
  if (!side?.bytes) return side?.oid
  return side.bytes.length > 0 ? `${side.mode === LINK_MODE} ${hashOf(side.bytes)}` : undefined
}

async function similar<File extends Candidate>(gone: File[], come: File[], deadline: number): Promise<Map<File, File>> {
  const sources: [File, Lines][] = []
  for (const file of gone) {
    const lines = Date.now() < deadline && (await linesOf(file))
    if (lines) sources.push([file, lines])
  }
  const matches: { from: File; to: File; score: number }[] = []
  for (const to of come) {
    const lines = sources.length > 0 && Date.now() < deadline && (await linesOf(to))
    if (!lines) continue
    for (const [from, earlier] of sources) {
      const score = shareOf(earlier, lines)
      if (score >= LEAST_SHARED) matches.push({ from, to, score })
    }
  }
  const found = new Map<File, File>()
  const free = new Set(gone)
  for (const { from, to } of matches.sort((one, other) => other.score - one.score))
    if (!found.has(to) && free.delete(from)) found.set(to, from)
  return found
}

async function linesOf(file: Candidate): Promise<Lines | undefined> {
  await setImmediate()
  const { bytes, mode } = file.side() ?? {}
  if (!bytes?.length || bytes.length > MAX_TEXT_BYTES || mode === LINK_MODE || isBinary(bytes)) return undefined
  const lines: Lines = new Map()
  for (const line of bytes.toString('latin1').split(/\r?\n/))
    if (line) lines.set(line, (lines.get(line) ?? 0) + line.length)
  return lines
}

function shareOf(one: Lines, other: Lines): number {
  let [shared, ofOne, ofOther] = [0, 0, 0]
  for (const [line, bytes] of one) {
    shared += Math.min(bytes, other.get(line) ?? 0)
    ofOne += bytes
  }
  for (const bytes of other.values()) ofOther += bytes
  return shared / Math.max(ofOne, ofOther, 1)
}
