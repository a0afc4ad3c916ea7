import { z } from 'zod'
import { lenient, optionalText } from '../../lenient.ts'
import { Json } from '../json.ts'

export const SessionInfo = z.object({
  parentID: optionalText,
  forkedFrom: optionalText,
  location: z.object({ directory: z.string() }),
  title: optionalText,
  time: z.object({ created: z.number() }),
})

export const Failure = z.object({
  type: z.string(),
  message: z.string(),
  status: lenient(z.number()),
  response: lenient(z.object({ body: z.string() })),
  retryAfterMs: lenient(z.number()),
})
export type Failure = z.infer<typeof Failure>

const Output = z.discriminatedUnion('type', [
  z.object({ type: z.literal('text'), text: z.string() }),
  z.object({ type: z.literal('file'), uri: z.string(), mime: z.string() }),
])

export const Tool = z.object({
  type: z.literal('tool'),
  id: z.string(),
  name: z.string(),
  state: z.object({
    /** `streaming` means that the model is still writing the input. */
    status: z.enum(['streaming', 'running', 'completed', 'error']),
    input: z.unknown().optional(),
    content: z.array(Output).default([]),
    error: Failure.optional(),
    metadata: Json.catch({}),
  }),
  time: lenient(z.object({ ran: z.number().optional() })),
})
export type Tool = z.infer<typeof Tool>

export const Content = z.discriminatedUnion('type', [
  z.object({ type: z.enum(['text', 'reasoning']), text: z.string() }),
  Tool,
])
export type Content = z.infer<typeof Content>

const Common = z.object({
  id: z.string(),
  time: z.object({ created: z.number(), completed: z.number().optional() }),
  metadata: Json.catch({}),
})

export const Prompt = Common.extend({
  type: z.literal('user'),
  text: z.string(),
  files: z.array(z.object({ data: optionalText, mime: z.string(), name: optionalText })).default([]),
})
export type Prompt = z.infer<typeof Prompt>

/** One request to the model. Its row is rewritten until `time.completed` is set, and again by each retry. */
export const Reply = Common.extend({
  type: z.literal('assistant'),
  model: lenient(z.object({ id: z.string() })),
  content: z.array(Json),
  finish: optionalText,
  error: Failure.optional(),
  retry: lenient(z.object({ error: Failure, at: lenient(z.number()) })),
})
export type Reply = z.infer<typeof Reply>

/** A `!command`. */
export const Shell = Common.extend({
  type: z.literal('shell'),
  shellID: z.string(),
  command: z.string(),
  status: z.string(),
  exit: lenient(z.number()),
  output: lenient(z.object({ output: z.string() })),
})
export type Shell = z.infer<typeof Shell>

export const NativeMessage = z.discriminatedUnion('type', [
  Prompt,
  Reply,
  Shell,
  Common.extend({ type: z.literal('compaction'), status: z.string(), summary: optionalText }),
  /** The end of a turn. */
  Common.extend({ type: z.literal('idle'), error: Failure.optional() }),
  /** Injected text, such as the news that background work has ended. */
  Common.extend({ type: z.literal('synthetic'), text: z.string() }),
  Common.extend({ type: z.enum(['system', 'skill', 'agent-switched', 'model-switched', 'location-switched']) }),
])
export type NativeMessage = z.infer<typeof NativeMessage>

/** The calls whose input is complete. */
export function startedCalls({ content }: Reply): Tool[] {
  return content
    .filter(({ type }) => type === 'tool')
    .flatMap((each) => Tool.safeParse(each).data ?? [])
    .filter(({ state }) => state.status !== 'streaming')
}
