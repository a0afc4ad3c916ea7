import { z } from 'zod'
import { parseRecords } from '../records.ts'
import { rolloutsOf } from './rollout-files.ts'

/** The start of another file, which a fork or rewind has as its earlier history. */
const Base = z.object({ thread_id: z.string(), end_byte_offset: z.number() })
type Base = z.infer<typeof Base>

const BasedHeader = z.object({ type: z.literal('session_meta'), payload: z.object({ history_base: Base }) })

export function baseOf(header: Buffer): Base | undefined {
  if (!header.includes('"history_base"')) return undefined
  const [record] = parseRecords(header)
  return BasedHeader.safeParse(record).data?.payload.history_base
}

/** Despite its name, a base's `thread_id` is the last id in the name of one file. */
export function findBase(home: string, { thread_id: id }: Base): string | undefined {
  for (const { path, threadId, rewindId } of rolloutsOf(home, id)) if ((rewindId ?? threadId) === id) return path
  return undefined
}

export function firstLine(lines: Buffer): Buffer {
  return lines.subarray(0, lines.indexOf('\n') + 1)
}
