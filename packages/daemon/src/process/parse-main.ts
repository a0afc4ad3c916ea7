import { parseRun } from '../history/capture/parse-batch.ts'
import type { ParseRequest } from '../history/capture/parse-thread.ts'
import { requireAgent } from '../system/agents/index.ts'
import { serve } from '../system/threads/serve.ts'

serve(({ agent, readerState, batches }: ParseRequest) =>
  parseRun(
    requireAgent(agent),
    readerState,
    batches.map((lines) => Buffer.from(lines.buffer, 0, lines.length)),
  ),
)
