import { join } from 'node:path'
import { z } from 'zod'
import { jsonIn } from '../../../model/json.ts'
import { lenient } from '../lenient.ts'
import { cachedIndex, type ThreadIndex } from './thread-index.ts'

const Ledger = z.object({
  records: z.array(lenient(z.object({ imported_thread_id: z.string(), source_path: z.string() }))),
})
const CLAUDE_TRANSCRIPT = /\/projects\/[^/]+\/([\w-]+)\.jsonl$/

/** For each thread that Codex imported from Claude Code, that session's id. The rollouts do not name it. */
export function cachedImports(): ThreadIndex {
  return cachedIndex(
    (home) => join(home, 'external_agent_session_imports.json'),
    (content) =>
      (Ledger.safeParse(jsonIn(content.toString())).data?.records ?? []).flatMap((record): [string, string][] => {
        const source = CLAUDE_TRANSCRIPT.exec(record?.source_path ?? '')?.[1]
        return record && source ? [[record.imported_thread_id, source]] : []
      }),
  )
}
