import { z } from 'zod'
import { Json } from './json.ts'

export const Revert = z.looseObject({ messageID: z.string(), partID: z.string().optional() })
export type Revert = z.infer<typeof Revert>

/**
 * What `pull` makes of OpenCode's rows. These are saved, so their shape may only grow. A session that began under 1.x and
 * went on under 2.x has records of both. A message is saved as it stood, and a later record with its id replaces it.
 */
export const RawRecord = z.discriminatedUnion('type', [
  z.object({ type: z.literal('session'), info: Json, callId: z.string().optional() }),
  z.object({ type: z.literal('message'), info: Json, parts: z.array(Json) }),
  z.object({ type: z.literal('session_v2'), info: Json, callId: z.string().optional() }),
  /** `elsewhere` has the message's rows in tables that no release was seen to use, by table. */
  z.object({ type: z.literal('session_message'), message: Json, elsewhere: Json.optional() }),
  /** `/undo` hid a message and all that follow it, until a `redo` or a `removal`. */
  z.object({ type: z.literal('undo'), revert: Revert }),
  z.object({ type: z.literal('redo') }),
  /** Every message after this one, or every message at all, was deleted, and the conversation went on. */
  z.object({ type: z.literal('removal'), after: z.string().optional() }),
])
export type RawRecord = z.infer<typeof RawRecord>
