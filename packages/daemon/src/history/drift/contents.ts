import { LINK_MODE } from '../../system/git/modes.ts'
import { blobIdOf, blobSizes, lfsPointer, readBlobs } from '../../system/git/objects.ts'
import type { Git } from '../../system/git/run.ts'
import { type Conversion, readConversion, withoutCarriageReturns } from './conversion.ts'
import { isBinary } from './lines.ts'
import { blobOf, type FileVersion, type Pair } from './versions.ts'

const MAX_FILE_BYTES = 10 * 1024 * 1024
const MAX_COMMITTED_BYTES = 32 * 1024 * 1024
const LFS_POINTER = /^version https:\/\/git-lfs\S+\noid \S+\nsize (\d+)\n$/
const MAX_POINTER_BYTES = 200

/** Where the bytes of a comparison come from. */
export interface Sources {
  git: Git
  /** The bytes of a working file, by their hash. */
  stored(hash: string): Buffer | undefined
}

/** A version with as much of its content as could be had. */
export interface Side {
  mode: number
  size?: number
  bytes?: Buffer
  /** Of a committed blob, or of a submodule's commit. */
  oid?: string
  inLfs?: boolean
}

export interface Weighed {
  verdict: 'same' | 'different' | 'unknown'
  before?: Side
  after?: Side
}

/** Fetches what git has to say about some pairs, and gives a function that compares any one of them by content. */
export async function contentComparer({ git, stored }: Sources, pairs: Pair[]): Promise<(pair: Pair) => Weighed> {
  const mixed = pairs.filter(isMixed)
  const paths = mixed.filter((pair) => mayConvert(pair, stored)).map(({ path }) => path)
  // Mixed pairs go first, since only they can still turn out to be the same.
  const [committed, conversion] = await Promise.all([
    readCommitted(git, [...mixed, ...pairs]),
    readConversion(git, paths),
  ])

  function sideOf(version: FileVersion): Side {
    const { mode } = version
    if (version.kind === 'committed') return { mode, oid: version.oid, ...committed.get(version.oid) }
    return { mode, size: version.size, bytes: version.hash ? stored(version.hash) : undefined }
  }

  return ({ path, before: from, after: to }) => {
    const [before, after] = [from && sideOf(from), to && sideOf(to)]
    if (!from || !to || !before || !after) return { verdict: 'different', before, after }
    if (from.kind === 'committed' && to.kind === 'committed') return { verdict: 'different', before, after }

    const weigh = (before: Side, after: Side): Weighed => {
      const [one, other] = [before.bytes, after.bytes]
      const contents = isCommittedAs(from, before, to) || isCommittedAs(to, after, from) || (one && other?.equals(one))
      if (contents && before.mode === after.mode) return { verdict: 'same' }
      const differs = contents === false || before.mode !== after.mode || differInSize(before, after)
      return { verdict: differs ? 'different' : 'unknown', before, after }
    }
    if (from.kind === 'committed') return weigh(before, asCommitted(path, after, before, conversion))
    return weigh(to.kind === 'committed' ? asCommitted(path, before, after, conversion) : before, after)
  }
}

function isMixed({ before, after }: Pair): boolean {
  return before !== undefined && after !== undefined && before.kind !== after.kind
}

/** Most files have neither a new mode nor a CRLF, and then git need not be asked what it converts. */
function mayConvert({ before, after }: Pair, stored: Sources['stored']): boolean {
  const working = before?.kind === 'working' ? before : after
  const bytes = working?.kind === 'working' && working.hash ? stored(working.hash) : undefined
  return before?.mode !== after?.mode || !bytes || bytes.includes('\r\n')
}

function differInSize(before: Side, after: Side): boolean {
  return before.size !== undefined && after.size !== undefined && before.size !== after.size
}

/** Whether a commit holds a working file's very bytes, or the LFS pointer to them. */
function isCommittedAs(version: FileVersion, { bytes }: Side, other: FileVersion): boolean {
  if (version.kind !== 'working' || other.kind !== 'committed' || !version.hash || !bytes) return false
  return [bytes, lfsPointer(version.hash, version.size)].some((content) => blobIdOf(content, other.oid) === other.oid)
}

/** A working file in the form that git would commit, so that it can be held against a committed one. */
function asCommitted(path: string, working: Side, committed: Side, conversion: Conversion): Side {
  if (working.mode === LINK_MODE || committed.mode === LINK_MODE) return working
  const mode = conversion.trustsModes ? working.mode : committed.mode
  const converts = conversion.convertsLineEnds(path) && !committed.bytes?.includes('\r\n')
  if (!converts) return { ...working, mode }
  if (!working.bytes) return { mode }
  const bytes = isBinary(working.bytes) ? working.bytes : withoutCarriageReturns(working.bytes)
  return { mode, size: bytes.length, bytes }
}

async function readCommitted(git: Git, pairs: readonly Pair[]): Promise<Map<string, Omit<Side, 'mode'>>> {
  const oids = new Set(pairs.flatMap(({ before, after }) => [blobOf(before) ?? [], blobOf(after) ?? []].flat()))
  const contents = new Map<string, Omit<Side, 'mode'>>()
  const wanted = []
  let room = MAX_COMMITTED_BYTES
  for (const [oid, size] of await blobSizes(git, [...oids])) {
    contents.set(oid, { size })
    if (size > Math.min(room, MAX_FILE_BYTES)) continue
    wanted.push({ oid, size })
    room -= size
  }
  for await (const [oid, bytes] of readBlobs(git, wanted)) {
    const sizeInLfs = LFS_POINTER.exec(bytes.toString('latin1', 0, MAX_POINTER_BYTES))?.[1]
    contents.set(oid, sizeInLfs ? { size: Number(sizeInLfs), inLfs: true } : { size: bytes.length, bytes })
  }
  return contents
}
