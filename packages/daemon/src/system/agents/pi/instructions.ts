import { join } from 'node:path'
import type { Instructions } from '../agent.ts'
import { filesIn, firstInEach, foldersDownTo } from '../instruction-files.ts'
import { recorded } from './recorded-guidance.ts'
import { agentFolder } from './settings.ts'

export const instructions: Instructions = {
  recorded,
  files: ({ cwd, env }) => [
    ...filesIn([join(cwd, '.pi'), agentFolder(env)], ['APPEND_SYSTEM.md']).slice(0, 1),
    ...firstInEach([agentFolder(env), ...foldersDownTo(cwd)], ['AGENTS.md', 'AGENTS.MD', 'CLAUDE.md', 'CLAUDE.MD']),
  ],
}
