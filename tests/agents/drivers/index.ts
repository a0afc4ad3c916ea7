import { claudeCode } from './claude-code.ts'
import { codex } from './codex.ts'
import { opencode } from './opencode.ts'

export const drivers = [claudeCode, codex, opencode]
