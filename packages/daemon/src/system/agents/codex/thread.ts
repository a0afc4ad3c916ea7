import { hash } from 'node:crypto'
import { z } from 'zod'
import type { Change, Entry, Position } from '../../../model/change.ts'
import type { Part, Role } from '../../../model/message.ts'

const MAX_REMEMBERED = 32

export type Fields = Record<string, unknown>

/** What a reader remembers between records. */
export const Thread = z.object({
  /** From the first header. */
  id: z.string().optional(),
  subagent: z.boolean().optional(),
  /** `codex exec` asked for this turn. Older versions say so only of the first. */
  headless: z.boolean().optional(),
  /** Where a subagent's copy of its parent's history ends: at an ordinal, or in a legacy file at its own first turn. */
  inheritsUntil: z.union([z.number(), z.literal('own-turn')]).optional(),
  /** The key of the last entry. */
  last: z.string().optional(),
  /** The time of the last record that had one. */
  time: z.number().optional(),
  /** This turn has already reported an error. */
  errored: z.boolean().optional(),
  /** An earlier turn failed, and none since has gone to the model. A `!command` is a turn too. */
  stillFailed: z.boolean().optional(),
  /** When the plan's windows that are used up will all have ended. */
  resetsAt: z.number().optional(),
  /** The last request: a digest of its words, whether it came as a prompt or an event, and its key. */
  asked: z
    .object({ words: z.string().optional(), as: z.enum(['prompt', 'goal']), key: z.string().optional() })
    .optional(),
  /** What tells the current goal from a new one. */
  goal: z.string().optional(),
  /** A prompt that an event has shown, which its item alone would not tell from injected text. */
  typed: z.string().optional(),
  /** Digests of blocks that were taken for injected text, until an event shows that they were typed. */
  withheld: z.array(z.string()).default(() => []),
  /** The call that waits for the user's answer. */
  question: z.string().optional(),
  /** Calls that an event has said failed, ahead of an output that does not. */
  failed: z.array(z.string()).default(() => []),
  /** Calls whose command or subagent (`agent`) is still at work. */
  running: z.array(z.object({ callId: z.string(), agent: z.string().optional() })).default(() => []),
  /** Digests of what the current script's nested calls gave. */
  nested: z.array(z.string()).default(() => []),
})
export type Thread = z.infer<typeof Thread>

/**
 * Not every record has an id, so a key is a hash of the previous key and the content. However a file is rewritten,
 * migrated or rewound, what it shares with the saved conversation gets the same keys, and the rest branches off.
 * `id` tells a prompt from the same words typed again after a rewind.
 */
export function say(thread: Thread, role: Role, parts: Part[], id = ''): Change[] {
  if (parts.length === 0) return []
  const entry = mark(thread, role + id + parts.map(identity).join('\0'))
  entry.message = { role, parts, time: thread.time }
  return [entry]
}

/** An entry that only moves the head: to `from`, or else to where these records have led. */
export function mark(thread: Thread, content: string, from?: Position): Entry {
  const previous = thread.last
  thread.last = digest(`${previous ?? ''}\0${content}`)
  return {
    type: 'entry',
    key: thread.last,
    from: from ?? (previous ? { at: 'after', key: previous } : { at: 'start' }),
  }
}

export function digest(text: string): string {
  return hash('sha1', text, 'base64url').slice(0, 12)
}

/** Adds to one of a thread's lists, which must not grow with the session. */
export function remember<T>(list: T[], value: T): void {
  if (list.push(value) > MAX_REMEMBERED) list.shift()
}

/** Takes the first match out of one of a thread's lists. */
export function recall<T>(list: T[], matches: (value: T) => boolean): T | undefined {
  const index = list.findIndex(matches)
  return index < 0 ? undefined : list.splice(index, 1)[0]
}

export function unknown(kind: string): Change[] {
  return [{ type: 'unknown', kind }]
}

/** Reads a value with a schema, counting it as unknown when it no longer has that shape. */
export function reading<T>(schema: z.ZodType<T>, value: Fields, read: (data: T) => Change[]): Change[] {
  const parsed = schema.safeParse(value)
  return parsed.success ? read(parsed.data) : unknown(`malformed ${String(value.type ?? 'payload')}`)
}

function identity(part: Part): string {
  switch (part.type) {
    case 'image':
      return `${part.data.length}:${part.data.slice(-64)}`
    case 'tool_call':
      return `${part.id}:${part.name}`
    case 'tool_result':
      return `${part.callId}:${part.output.length}`
    default:
      return `${part.type}:${part.text}`
  }
}
