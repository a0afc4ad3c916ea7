import { z } from 'zod'
import { Origin } from '../identity.ts'
import type { TopicBody } from '../topic.ts'
import { Identity, Name, Time } from './shapes.ts'

const text = z.string()
const lines = z.array(text)
const Id = z.string().regex(/^[0-9a-f]{8,64}$/)

const Body: z.ZodType<TopicBody> = z.object({
  objective: text,
  progress: lines,
  state: text,
  background: lines,
  uncommitted: lines,
  commits: lines,
  files: lines,
  pending: z.array(z.object({ text, done: z.boolean() })),
  decisions: lines,
  blockers: lines,
  howToResume: text,
  other: text,
})

/** Each can be applied any number of times, and none needs its session's messages beside it. */
export const noteRecords = [
  /** How to find the project that other records name by this path. */
  z.object({ type: z.literal('project'), machine: Name, path: Name, origin: Origin.nullable() }),
  z.object({ type: z.literal('context'), record: z.looseObject({ project: Name }) }),
  z.object({ type: z.literal('journal'), session: Identity, key: Id, time: Time, source: Name, text }),
  z.object({
    type: z.literal('topic'),
    key: Id,
    changedAt: Time,
    /** Null for one that was written by hand. */
    session: Identity.nullable(),
    checkpoint: Id.nullable(),
    project: Name,
    name: Name,
    status: z.enum(['active', 'superseded', 'archived']),
    savedAt: Time,
    absent: lines,
    body: Body,
    edits: z.array(z.tuple([text, Time])).optional(),
  }),
  /** The file of a handoff that was written by hand is gone. */
  z.object({ type: z.literal('topic-deleted'), key: Id }),
  /** The words of a manual checkpoint on a session of another machine. */
  z.object({
    type: z.literal('remark'),
    session: Identity,
    id: z.string().regex(/^[0-9a-f]{8,16}$/),
    createdAt: Time,
    title: text.nullable(),
    summary: text.nullable(),
    decisions: lines.nullable(),
  }),
  z.object({ type: z.literal('name'), session: Identity, changedAt: Time, name: Name }),
  z.object({
    type: z.literal('shelf'),
    session: Identity,
    changedAt: Time,
    pinned: z.boolean(),
    archivedAt: Time.nullable(),
  }),
  z.object({
    type: z.literal('undo'),
    session: Identity,
    undone: Id,
    replaces: Id.nullable(),
    redoneAt: Time.nullable(),
  }),
] as const

export const NoteRecord = z.discriminatedUnion('type', noteRecords)
export type NoteRecord = z.infer<typeof NoteRecord>

export function isNote(record: { type: string }): record is NoteRecord {
  return noteRecords.some(({ shape }) => shape.type.value === record.type)
}
