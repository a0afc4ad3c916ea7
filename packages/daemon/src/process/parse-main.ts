import { parseBatch } from '../history/capture/parse-batch.ts'
import type { ParseRequest } from '../history/capture/parse-thread.ts'
import { requireAgent } from '../system/agents/index.ts'
import { serve } from '../system/threads/serve.ts'

serve(({ agent, readerState, lines }: ParseRequest) => parseBatch(requireAgent(agent), readerState, Buffer.from(lines)))
