import { join } from 'node:path'
import { readStateFile } from '@handshake/core/files'

/** Claude Code and Qwen Code keep each process's current session in `sessions/PID.json` under their folder. */
export function sessionOfProcess(folder: string, pid: number | undefined): string | undefined {
  const { sessionId } = (pid && readStateFile(join(folder, 'sessions', `${pid}.json`))) || {}
  return typeof sessionId === 'string' ? sessionId : undefined
}
