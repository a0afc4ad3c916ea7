import { isObject } from '@handshake/core/files'
import { abridge } from '../../model/abridge.ts'
import type { Checkpoint } from '../../model/checkpoint.ts'
import {
  type CheckpointRecord,
  limits,
  type MessageRecord,
  type RecordOf,
  type SessionRecord,
} from '../../model/export/format.ts'
import { Parts } from '../../model/export/shapes.ts'
import { hashOf } from '../../model/hash.ts'
import type { Origin } from '../../model/identity.ts'
import { isCrowded } from '../../model/json.ts'
import type { Message, Part } from '../../model/message.ts'
import type { Session } from '../../model/session.ts'
import { plausibleTime } from '../../model/time.ts'
import { compiled } from '../../system/agents/compiled.ts'
import type { Database } from '../../system/store/database.ts'
import { importOf, liveIdsOf } from '../../system/store/imports.ts'
import { messageById } from '../../system/store/messages.ts'
import { sessionById } from '../../system/store/sessions.ts'
import type { Keyed } from './keys.ts'

const BLOB_PIECE = 768 * 1024
/** More than a message's line holds besides its parts. */
const ENVELOPE = 1024
const LONGEST_NUMBER = 25

const partsIn = compiled(Parts)

/** How many of a conversation's messages were said before it came to this session. */
export function inheritedCount(db: Database, session: Session, keyed: readonly Keyed[]): number {
  const lastInherited = importOf(db, session.id)?.restoredFrom?.key
  if (lastInherited) return keyed.findIndex(({ key }) => key === lastInherited) + 1
  const own = liveIdsOf(db, session.id)
  return keyed.findLastIndex(({ message }) => message.carried || !own.has(message.id)) + 1
}

export function factsOf(
  db: Database,
  session: Session,
  lastInherited: string | null,
): Omit<SessionRecord, 'type' | 'machine' | 'asOf' | 'after' | 'partial'> {
  const { id, agent, nativeId, parentNativeId, parentCallId, forkedFrom, title, titleSource } = session
  const { cwd, branch, model, startedAt, updatedAt } = session
  const origin = sessionById(db, session.restoredFrom ?? '') ?? importOf(db, id)?.restoredFrom
  const restoredFrom = origin ? { agent: origin.agent, nativeId: origin.nativeId, key: lastInherited } : null
  const links = { restoredFrom, parentNativeId, parentCallId, forkedFrom }
  return { agent, nativeId, ...links, title, titleSource, cwd, branch, model, startedAt, updatedAt }
}

/** A message that an import would refuse, as too long or too deeply nested, goes abridged, and without its bad parts. */
export function messageRecord(key: string, inherited: boolean, { role, time, parts }: Message): MessageRecord {
  const whole = partsIn(parts) ?? parts.flatMap(readable)
  const record = { type: 'message', key, inherited, role, time: plausibleTime(time) } as const
  return { ...record, parts: fitsLine(whole) ? whole : whole.map(abridge) }
}

function fitsLine(parts: Part[]): boolean {
  if (mostBytes(parts) < limits.values - ENVELOPE) return true
  const json = JSON.stringify(parts)
  return Buffer.byteLength(json) < limits.line - ENVELOPE && !isCrowded(json, limits.values - ENVELOPE)
}

/** A bound on a value's size as JSON, without the work of writing it. A character may take six bytes. */
function mostBytes(value: unknown): number {
  let bytes = LONGEST_NUMBER + (typeof value === 'string' ? 6 * value.length : 0)
  if (Array.isArray(value)) for (const item of value) bytes += mostBytes(item)
  else if (isObject(value)) for (const name in value) bytes += mostBytes(name) + mostBytes(value[name])
  return bytes
}

function readable(part: Part): Part[] {
  const whole = Parts.safeParse([part]).data
  if (whole) return whole
  return part.type === 'tool_call' ? (Parts.safeParse([abridge({ ...part, action: undefined })]).data ?? []) : []
}

export function leftOutWarning(records: number): string {
  return `Left out ${records} ${records === 1 ? 'record' : 'records'} that an import would refuse, in whole or in part.`
}

/** Those on abandoned branches stay behind, unless one has the latest snapshot. */
export function* checkpointRecords(
  db: Database,
  session: Session,
  keyed: readonly Keyed[],
  checkpoints: readonly Checkpoint[],
  latest: Checkpoint | undefined,
): Generator<CheckpointRecord> {
  const keys = new Map(keyed.map(({ key, message }) => [message.id, key]))
  for (const checkpoint of checkpoints) {
    const { id, kind, head: place, createdAt, title, summary, decisions } = checkpoint
    const abandoned = place !== null && !keys.has(place) && !messageById(db, place)?.live
    if (kind === 'undo' || (abandoned && checkpoint !== latest)) continue
    // Handshake's own notes are no part of the conversation, so a checkpoint at one goes to the message before.
    const head =
      place === null ? null : (keys.get(place) ?? keyed.findLast(({ message }) => message.id < place)?.key ?? null)
    const inherited = checkpoint.session !== session.id
    // Where it arrives, a push's files are those that the work goes on from.
    yield {
      type: 'checkpoint',
      id,
      inherited,
      kind: kind === 'push' ? 'response' : kind,
      head,
      createdAt,
      title,
      summary,
      decisions,
    }
  }
}

export function* originRecords(origin: Origin, bundle: Buffer | undefined): Generator<RecordOf<'blob' | 'origin'>> {
  const hash = bundle ? hashOf(bundle) : null
  if (bundle && hash) yield* blobRecords(hash, bundle)
  yield { type: 'origin', origin, bundle: hash }
}

export function* blobRecords(hash: string, content: Buffer): Generator<RecordOf<'blob'>> {
  for (let start = 0; start === 0 || start < content.length; start += BLOB_PIECE) {
    const end = start + BLOB_PIECE
    yield { type: 'blob', hash, data: content.toString('base64', start, end), last: end >= content.length }
  }
}
