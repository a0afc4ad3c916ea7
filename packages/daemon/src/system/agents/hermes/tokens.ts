import { z } from 'zod'
import { optionalText } from '../lenient.ts'
import { Dollars, TokenCount, type TokenReader } from '../token-reader.ts'

const Totals = z.object({
  started_at: z.number(),
  model: optionalText,
  input_tokens: TokenCount,
  output_tokens: TokenCount,
  cache_read_tokens: TokenCount,
  cache_write_tokens: TokenCount,
  actual_cost_usd: Dollars,
  estimated_cost_usd: Dollars,
})

/** Hermes keeps only a session's totals, so they count as one request at its start. */
export const tokens: TokenReader<object> = {
  State: z.object({}),
  read({ type, row }) {
    const totals = type === 'session' ? Totals.safeParse(row).data : undefined
    if (!totals) return []
    return [
      {
        key: 'totals',
        time: totals.started_at * 1000,
        model: totals.model,
        made: 'here',
        input: totals.input_tokens,
        output: totals.output_tokens,
        cacheRead: totals.cache_read_tokens,
        cacheWrite: totals.cache_write_tokens,
        cost: totals.actual_cost_usd || totals.estimated_cost_usd,
      },
    ]
  },
}
