import { z } from 'zod'
import { Origin } from '../identity.ts'
import { titleSources } from '../session.ts'
import { noteRecords } from './notes.ts'
import { Hash, Identity, Name, Parts, SnapshotShape, Time } from './shapes.ts'

export const FORMAT = 'handshake-export'
export const VERSION = 2

const MB = 1024 * 1024
export const limits = {
  line: 64 * MB,
  values: 5_000_000,
  blob: 512 * MB,
  total: 4096 * MB,
  messages: 1_000_000,
  files: 200_000,
}
export type Limits = typeof limits

const Key = z.string().regex(/^\d{1,13}-[0-9a-f]{24}$/)

/** A session does without a fact that cannot be read. */
const Fact = Name.nullable().catch(null)

export const Header = z.strictObject({ format: z.literal(FORMAT), version: z.int().min(1).max(VERSION) })

export const SessionRecord = Identity.extend({
  type: z.literal('session'),
  /** When the session was read, on the machine where it runs. */
  asOf: Time,
  /** The message that the first one here follows. */
  after: Key.nullable(),
  /** It holds only what changed since an earlier export. */
  partial: z.boolean(),
  /** The session that it was restored from, and the last message that it inherited. */
  restoredFrom: Identity.extend({ key: Key.nullable() }).nullable(),
  parentNativeId: Name.nullable(),
  parentCallId: Name.nullable(),
  forkedFrom: Name.nullable(),
  /** The name of the host where it runs. Format 1 has none. */
  machine: Fact.optional(),
  title: Fact,
  titleSource: z.enum(titleSources).nullable().catch(null),
  cwd: Name.regex(/^\/[^\0]*$/).nullable(),
  branch: Fact,
  model: Fact,
  startedAt: Time,
  updatedAt: Time,
})
export type SessionRecord = z.infer<typeof SessionRecord>

export const MessageRecord = z.strictObject({
  type: z.literal('message'),
  key: Key,
  inherited: z.boolean(),
  role: z.enum(['user', 'assistant', 'tool', 'system']),
  time: Time.optional(),
  parts: Parts,
})
export type MessageRecord = z.infer<typeof MessageRecord>

const CheckpointRecord = z.strictObject({
  type: z.literal('checkpoint'),
  id: z.string().regex(/^[0-9a-f]{8,16}$/),
  inherited: z.boolean(),
  kind: z.enum(['response', 'prompt', 'manual']),
  head: Key.nullable(),
  createdAt: Time,
  title: z.string().nullable(),
  summary: z.string().nullable(),
  decisions: z.array(z.string()).nullable(),
})
export type CheckpointRecord = z.infer<typeof CheckpointRecord>

export const ExportRecord = z.discriminatedUnion('type', [
  SessionRecord,
  MessageRecord,
  CheckpointRecord,
  /** For other readers. Handshake makes its own from the rest. */
  z.strictObject({ type: z.literal('handoff'), handoff: z.unknown() }),
  z.strictObject({ type: z.literal('blob'), hash: Hash, data: z.string(), last: z.boolean() }),
  z.strictObject({
    type: z.literal('snapshot'),
    checkpoint: CheckpointRecord.shape.id,
    snapshot: SnapshotShape,
    /** The checkpoints from other machines whose files these grew out of. */
    bases: z.array(CheckpointRecord.shape.id).optional(),
  }),
  z.strictObject({ type: z.literal('origin'), origin: Origin, bundle: Hash.nullable() }),
  ...noteRecords,
  z.strictObject({ type: z.literal('end'), sha256: Hash }),
])
export type ExportRecord = z.infer<typeof ExportRecord>
export type RecordOf<Type extends ExportRecord['type']> = Extract<ExportRecord, { type: Type }>
