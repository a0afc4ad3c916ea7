import { isUtf8 } from 'node:buffer'
import { LINK_MODE, SUBMODULE_MODE } from '../../system/git/modes.ts'
import type { Side } from './contents.ts'
import { withoutCarriageReturns } from './conversion.ts'
import { countMarked, type Hunk, isBinary, shortestHunks } from './lines.ts'

/** Null on the side where there was no such thing. */
export interface FromTo<Value> {
  from: Value | null
  to: Value | null
}

/** What a file's lines, if it has any, do not tell. */
export type Content =
  /** Sizes in bytes. `encoded` is text that is not UTF-8, and `large` is past a limit. */
  | ({ kind: 'binary' | 'encoded' | 'large' | 'lfs' } & FromTo<number>)
  /** A link's targets, or a submodule's commits. */
  | ({ kind: 'symlink' | 'submodule' } & FromTo<string>)
  /** Nothing else has changed. */
  | ({ kind: 'line-endings' } & FromTo<'LF' | 'CRLF' | 'mixed'>)
  /** `uncounted` is text whose diff was too long to find. */
  | { kind: 'empty' | 'uncounted' }

/** How two versions of a file differ. */
export interface Difference {
  /** Lines. Null for a binary file, and where they were not counted. */
  added: number | null
  removed: number | null
  content?: Content
  /** Git's, in octal. Only where it has changed. */
  mode?: { from: string; to: string }
}

export interface FileChange extends Difference {
  path: string
  change: 'added' | 'modified' | 'deleted'
  /** The patch was full before this file. */
  cut?: true
  /** An added file that is a deleted one, which has its own row, under a new name. With a patch, `patch` is the rename's. */
  renamed?: Difference & { from: string; patch?: string }
}

/** A side is missing where there was no file. */
export interface Sides {
  before?: Side
  after?: Side
}

export function isAtHand(side: Side | undefined): side is (Side & { bytes: Buffer }) | undefined {
  return side === undefined || side.bytes !== undefined
}

export function hunksOf({ before, after }: Sides, deadline: number): Hunk[] | undefined {
  if (!isAtHand(before) || !isAtHand(after)) return undefined
  if ([before, after].some((side) => side && isBinary(side.bytes))) return undefined
  return shortestHunks(before?.bytes.toString() ?? '', after?.bytes.toString() ?? '', deadline)
}

export function differenceOf(sides: Sides, hunks: Hunk[] | undefined): Difference {
  const { before, after } = sides
  const lines = hunks?.flatMap((hunk) => hunk.lines)
  const content = contentOf(sides, hunks !== undefined)
  const mode = before && after && before.mode !== after.mode && { from: octal(before), to: octal(after) }
  return {
    added: lines ? countMarked('+', lines) : null,
    removed: lines ? countMarked('-', lines) : null,
    ...(content && { content }),
    ...(mode && { mode }),
  }
}

function octal({ mode }: Side): string {
  return mode.toString(8)
}

function contentOf({ before, after }: Sides, counted: boolean): Content | undefined {
  const some = (test: (side: Side) => unknown): boolean => [before, after].some((side) => side && test(side))
  const each = <Value>(read: (side: Side) => Value | undefined): FromTo<Value> => ({
    from: (before && read(before)) ?? null,
    to: (after && read(after)) ?? null,
  })
  if (some(({ mode }) => mode === SUBMODULE_MODE))
    return { kind: 'submodule', ...each(({ mode, oid }) => (mode === SUBMODULE_MODE ? oid : undefined)) }
  if (some(({ mode }) => mode === LINK_MODE))
    return { kind: 'symlink', ...each(({ mode, bytes }) => (mode === LINK_MODE ? bytes?.toString() : undefined)) }
  if (before?.oid && before.oid === after?.oid) return undefined
  if (before?.bytes && after?.bytes?.equals(before.bytes)) return undefined

  const sizes = each(({ size }) => size)
  if (some(({ inLfs }) => inLfs)) return { kind: 'lfs', ...sizes }
  if (some(({ bytes }) => !bytes)) return { kind: 'large', ...sizes }
  if (some(({ bytes }) => bytes && isBinary(bytes))) return { kind: 'binary', ...sizes }
  if (!some(({ size }) => size)) return { kind: 'empty' }
  if (before?.bytes && after?.bytes && differInLineEnds(before.bytes, after.bytes))
    return { kind: 'line-endings', ...each(({ bytes }) => bytes && lineEndsOf(bytes)) }
  if (some(({ bytes }) => bytes && !isUtf8(bytes))) return { kind: 'encoded', ...sizes }
  return counted ? undefined : { kind: 'uncounted' }
}

function differInLineEnds(one: Buffer, other: Buffer): boolean {
  if (!one.includes('\r\n') && !other.includes('\r\n')) return false
  return withoutCarriageReturns(one).equals(withoutCarriageReturns(other))
}

function lineEndsOf(bytes: Buffer): 'LF' | 'CRLF' | 'mixed' {
  if (!bytes.includes('\r\n')) return 'LF'
  return /(?<!\r)\n/.test(bytes.toString('latin1')) ? 'mixed' : 'CRLF'
}
