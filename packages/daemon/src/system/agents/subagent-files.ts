// Claude Code and Qwen Code keep a subagent in `agent-ID.jsonl`, and the call that started it in a file beside that.
import { basename } from 'node:path'
import { readStateFile } from '@handshake/core/files'
import type { Source } from './agent.ts'

export function subagentAt(path: string, parentId: string): Pick<Source, 'nativeId' | 'parent'> | undefined {
  const name = basename(path, '.jsonl')
  if (!name.startsWith('agent-')) return undefined
  const { toolUseId } = readStateFile(metaFileOf(path)) ?? {}
  const callId = typeof toolUseId === 'string' ? toolUseId : undefined
  return { nativeId: `${parentId}/${name}`, parent: { nativeId: parentId, callId } }
}

export function metaFileOf(subagentTranscript: string): string {
  return subagentTranscript.replace(/\.jsonl$/, '.meta.json')
}
