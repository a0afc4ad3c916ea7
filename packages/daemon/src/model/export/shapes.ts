import { z } from 'zod'
import { ActionShape } from '../action-shape.ts'
import { ObjectId } from '../identity.ts'
import { isShallow } from '../json.ts'
import type { Part } from '../message.ts'
import type { Snapshot } from '../snapshot.ts'

export const Hash = z.string().regex(/^[0-9a-f]{64}$/)

export const Time = z.int().min(0).max(8.64e15)
export const Name = z.string().max(4096)

/** A session's id is derived from these, so an export has no say in it. */
export const Identity = z.strictObject({
  agent: z.string().regex(/^[a-z0-9][\w. -]{0,39}$/),
  nativeId: z.string().regex(/^\P{Cc}{1,600}$/u),
})
export type Identity = z.infer<typeof Identity>

const text = z.string()
const flag = z.boolean().optional()

const Image = z.object({ type: z.literal('image'), mediaType: text, data: text })

/** Other fields are dropped, among them a result's `file`, which means something only where it was saved. */
export const Parts: z.ZodType<Part[]> = z.array(
  z.discriminatedUnion('type', [
    z.object({ type: z.literal('text'), text }),
    z.object({ type: z.literal('reasoning'), text }),
    z.object({ type: z.literal('summary'), text }),
    Image,
    z.object({
      type: z.literal('tool_call'),
      id: text,
      name: text,
      input: z
        .unknown()
        .refine((input) => isShallow(input), 'nested too deeply')
        .default({}),
      action: ActionShape.optional(),
    }),
    z.object({
      type: z.literal('tool_result'),
      callId: text,
      output: text,
      isError: flag,
      declined: flag,
      unrecorded: flag,
      images: z.array(Image).optional(),
      background: flag,
    }),
    z.object({
      type: z.literal('notice'),
      kind: z.enum(['error', 'interrupted', 'finished']),
      text,
      callId: text.optional(),
    }),
  ]),
)

const Path = z.string().max(4096)
const size = z.int().nonnegative()
const mode = z.int().min(0).max(0o177777)

const Content = z.union([
  z.strictObject({ size, hash: Hash }),
  z.strictObject({ size, omitted: z.enum(['too-large', 'too-many-files', 'snapshot-full', 'unreadable', 'secret']) }),
])

const entries = z.array(z.strictObject({ stage: z.int(), mode, oid: ObjectId, content: Content.nullable() })).max(3)

const ChangedPath = z.strictObject({
  path: Path,
  inHead: z.boolean(),
  index: z.discriminatedUnion('kind', [
    z.strictObject({ kind: z.literal('unchanged') }),
    z.strictObject({ kind: z.literal('deleted') }),
    z.strictObject({ kind: z.literal('intent-to-add'), mode }),
    z.strictObject({ kind: z.literal('staged'), entries }),
    z.strictObject({ kind: z.literal('conflicted'), entries }),
  ]),
  worktree: z.discriminatedUnion('kind', [
    z.strictObject({ kind: z.literal('absent') }),
    z.strictObject({ kind: z.literal('file'), mode, content: Content }),
    z.strictObject({ kind: z.literal('symlink'), content: Content }),
    z.strictObject({ kind: z.literal('repository') }),
    z.strictObject({ kind: z.literal('unknown'), reason: z.enum(['ignored', 'special', 'unreadable']) }),
  ]),
})

export const SnapshotShape: z.ZodType<Snapshot> = z.strictObject({
  root: Path.regex(/^\/[^\0]*$/),
  head: ObjectId.nullable(),
  branch: Path.regex(/^[^\p{Cc} ]+$/u).nullable(),
  operation: z.enum(['merge', 'rebase', 'am', 'cherry-pick', 'revert', 'bisect']).nullable(),
  changes: z.array(ChangedPath),
  unlisted: z.array(z.strictObject({ folder: Path, files: size.nullable() })),
})
