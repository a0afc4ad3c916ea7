import { z } from 'zod'
import type { Batch } from '../agent.ts'
import { pullLines } from '../jsonl-file.ts'
import { toLines } from '../records.ts'
import { pullCompressed } from './compressed-file.ts'
import { baseOf, findBase, firstLine } from './history-base.ts'
import { homeOf } from './rollout-files.ts'

/** Records that Handshake adds to what it saves. They never go back into a rollout. */
export const TITLE_RECORD = 'handshake_title'
export const IMPORT_RECORD = 'handshake_imported_from'
export const MISSING_BASE_RECORD = 'handshake_missing_history_base'

/** `file` is absent until the thread's own file is reached, so a pull that stopped before then starts again. */
const Cursor = z.object({ file: z.unknown().optional(), title: z.string().optional(), origin: z.string().optional() })
type Cursor = z.infer<typeof Cursor>

const Consumed = z.object({ offset: z.number() })

/**
 * A thread's records, made self-contained. A fork or rewind only refers to its earlier history, so it is pulled as its
 * header (the first one sets identity), then that history, then its own file. What Codex's indexes say of it comes last.
 */
export async function* pullThread(
  path: string,
  { title, origin }: Omit<Cursor, 'file'>,
  saved: unknown,
): AsyncGenerator<Batch> {
  let cursor: Cursor = Cursor.safeParse(saved).data ?? {}
  for await (const batch of pullFile(path, cursor.file)) {
    let restart = false
    if (batch.restart || cursor.file === undefined) {
      restart = saved !== undefined
      cursor = {}
      const header = firstLine(batch.lines)
      if (baseOf(header)) {
        yield { lines: header, cursor, restart }
        restart = false
        for await (const inherited of historyBefore(header, homeOf(path), [path])) yield { ...inherited, cursor }
      }
    }
    cursor = { ...cursor, file: batch.cursor }
    yield { ...batch, cursor, restart }
  }
  if (origin && origin !== cursor.origin && cursor.file !== undefined) {
    cursor = { ...cursor, origin }
    yield { lines: toLines([{ type: IMPORT_RECORD, payload: { session: origin } }]), cursor }
  }
  if (title && title !== cursor.title && cursor.file !== undefined) {
    yield { lines: toLines([{ type: TITLE_RECORD, payload: { title } }]), cursor: { ...cursor, title } }
  }
}

function pullFile(path: string, cursor: unknown): AsyncGenerator<Batch> {
  return path.endsWith('.zst') ? pullCompressed(path, cursor) : pullLines(path, cursor)
}

async function* historyBefore(
  header: Buffer,
  home: string,
  visited: string[],
): AsyncGenerator<Pick<Batch, 'lines' | 'oversized'>> {
  const base = baseOf(header)
  if (!base) return
  const path = findBase(home, base)
  if (path === undefined || visited.includes(path)) {
    yield { lines: toLines([{ type: MISSING_BASE_RECORD, payload: base }]) }
    return
  }
  let offset = 0
  for await (const { lines, cursor, oversized } of pullFile(path, undefined)) {
    if (offset === 0) yield* historyBefore(firstLine(lines), home, [...visited, path])
    yield { lines: lines.subarray(0, base.end_byte_offset - offset), oversized }
    // The cursor also counts lines that were passed over for their size.
    offset = Consumed.safeParse(cursor).data?.offset ?? offset + lines.length
    if (offset >= base.end_byte_offset) return
  }
}
