import { dirname } from 'node:path'
import type { Environment } from '@handshake/core/environment'
import type { CallerClues } from '../agent.ts'
import { sessionOfProcess } from '../process-session.ts'
import { projectsFolder } from './locate.ts'

/** A server's CLAUDE_CODE_SESSION_ID is stale after /clear, but each process keeps its current session in a file. */
export function callerId({ parentPid }: CallerClues, env: Environment): string | undefined {
  return sessionOfProcess(dirname(projectsFolder(env)), parentPid)
}
