import { z } from 'zod'
import { sumOf, type Tokens } from '../../../model/tokens.ts'
import { lenient, optionalText } from '../lenient.ts'
import { Dollars, madeBefore, type Request, TokenCount, type TokenReader } from '../token-reader.ts'

const Step = z.object({
  cost: Dollars,
  tokens: z.object({
    total: TokenCount,
    input: TokenCount,
    output: TokenCount,
    reasoning: TokenCount,
    cache: lenient(z.object({ read: TokenCount, write: TokenCount })),
  }),
})
type Step = z.infer<typeof Step>

const Dated = z.object({ time: z.object({ created: z.number() }) })
/** A reply of either release, or a compaction of 2.x. */
const Reply = Step.extend({ ...Dated.shape, modelID: optionalText, model: lenient(z.object({ id: z.string() })) })

const State = z.object({ began: z.number().optional() })
type State = z.infer<typeof State>

export const tokens: TokenReader<State> = {
  State,
  read({ type, info, parts, message }, state) {
    if (type === 'session' || type === 'session_v2') state.began ??= Dated.safeParse(info).data?.time.created
    if (type === 'message') return readReply(info, Array.isArray(parts) ? parts : [], state)
    return type === 'session_message' ? readReply(message, [], state) : []
  },
}

function readReply(info: unknown, parts: unknown[], { began }: State): Request[] {
  const reply = Reply.safeParse(info).data
  if (!reply) return []
  const time = reply.time.created
  // Earlier releases made several requests for one message, which kept the tokens of the last.
  const steps = parts.flatMap((part) => Step.safeParse(part).data ?? [])
  return (steps.length > 1 ? steps : [reply]).map((step, index) => ({
    // A fork gives its copies new ids, and keeps their times. Two sessions' own requests may share a time.
    key: `${time} ${index}`,
    made: madeBefore(time, began) ?? 'here',
    time,
    model: reply.modelID ?? reply.model?.id,
    ...tokensOf(step),
    // Kilo adds what its subagents cost to the message's own.
    cost: (steps[index] ?? step).cost,
  }))
}

/** Earlier releases counted reasoning in `output` as well, which only the provider's total gives away. */
function tokensOf({ tokens: { total, input, output, reasoning, cache } }: Step): Tokens {
  const given = { input, output, cacheRead: cache?.read ?? 0, cacheWrite: cache?.write ?? 0 }
  return total === sumOf(given) ? given : { ...given, output: output + reasoning }
}
