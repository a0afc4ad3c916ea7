import { z } from 'zod'
import { parseTime } from '../../../model/time.ts'
import { optionalText } from '../lenient.ts'
import { TokenCount, type TokenReader } from '../token-reader.ts'

const Response = z.object({
  uuid: z.string(),
  forkedFrom: z.unknown().optional(),
  systemPayload: z.object({
    uiEvent: z.object({
      'event.name': z.literal('qwen-code.api_response'),
      'event.timestamp': z.string(),
      model: optionalText,
      input_token_count: TokenCount,
      cached_content_token_count: TokenCount,
      output_token_count: TokenCount,
      total_token_count: TokenCount,
    }),
  }),
})

/** Replies repeat these counts. Only the telemetry also has compressions, and the model of a subagent's requests. */
export const tokens: TokenReader<object> = {
  State: z.object({}),
  read(record) {
    const response = record.subtype === 'ui_telemetry' ? Response.safeParse(record).data : undefined
    if (!response) return []
    const event = response.systemPayload.uiEvent
    const { input_token_count: input, cached_content_token_count: cached } = event
    return [
      {
        key: response.uuid,
        time: parseTime(event['event.timestamp']),
        model: event.model,
        made: response.forkedFrom ? 'elsewhere' : undefined,
        input: Math.max(0, input - cached),
        // Some providers count thoughts as output, and others beside it. The total has them once.
        output: Math.max(event.output_token_count, event.total_token_count - input),
        cacheRead: cached,
        cacheWrite: 0,
      },
    ]
  },
}
