import { flatten } from '../history/capture/flat-changes.ts'
import { parseRun } from '../history/capture/parse-batch.ts'
import type { ParseRequest } from '../history/capture/parse-thread.ts'
import { requireAgent } from '../system/agents/index.ts'
import { serve } from '../system/threads/serve.ts'

serve(({ agent, readerState, batches }: ParseRequest) => {
  const lines = batches.map(({ buffer, length }) => Buffer.from(buffer, 0, length))
  return parseRun(requireAgent(agent), readerState, lines).map(flatten)
})
