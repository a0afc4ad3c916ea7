import { dirname, join } from 'node:path'
import type { Environment } from '@handshake/core/environment'
import { readStateFile } from '@handshake/core/files'
import type { CallerClues } from '../agent.ts'
import { projectsFolder } from './locate.ts'

/** A server's CLAUDE_CODE_SESSION_ID is stale after /clear, but each process keeps its current session in a file. */
export function callerId({ parentPid }: CallerClues, env: Environment): string | undefined {
  const { sessionId } =
    (parentPid && readStateFile(join(dirname(projectsFolder(env)), 'sessions', `${parentPid}.json`))) || {}
  return typeof sessionId === 'string' ? sessionId : undefined
}
