import type { Tool } from '../tool.ts'
import { checkpointSession } from './checkpoint.ts'
import { contextTools } from './context.ts'
import { journalTools } from './journal.ts'
import { readSession } from './read.ts'
import { searchTools } from './search.ts'
import { sessionTools } from './sessions.ts'
import { topicTools } from './topics.ts'
import { worktreeTools } from './worktree.ts'

export const tools: readonly Tool[] = [
  checkpointSession,
  ...sessionTools,
  ...contextTools,
  ...searchTools,
  readSession,
  ...topicTools,
  ...journalTools,
  ...worktreeTools,
]
