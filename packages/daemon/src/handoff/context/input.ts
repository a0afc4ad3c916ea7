import { z } from 'zod'
import { withPlainLineEnds } from '../../model/decode-text.ts'
import { LEVELS } from './load.ts'

const Text = z.string().trim().overwrite(withPlainLineEnds)
const List = z.array(Text)

export const ScopeInput = z.object({
  project: z.string().trim().max(1000).optional().describe('Default: current'),
  role: z.string().trim().max(64).optional(),
})

export const LevelInput = z.enum(LEVELS).default('standard')

export const SaveInput = ScopeInput.extend({
  last_summary: Text.optional(),
  open_todos: List.optional().describe('The whole list'),
  key_context: Text.optional().describe('What the next agent must know'),
  active_branch: Text.optional(),
  expected_version: z.int().min(0).optional(),
  disable_merge: z.boolean().optional().describe('Fail if expected_version is stale'),
})

export const LedgerInput = ScopeInput.extend({
  conversation_id: Text.optional(),
  summary: Text.min(1),
  todos: List.optional(),
  files_changed: List.optional(),
  decisions: List.optional(),
})
