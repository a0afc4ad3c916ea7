import type { Agent, Host, RawCopy } from '../agents/agent.ts'
import type { Session } from '../model/session.ts'
import { rawLines } from '../store/chunks.ts'
import type { Database } from '../store/database.ts'
import { subagentsOf } from '../store/sessions.ts'
import { sideFilesOf } from '../store/side-files.ts'
import { progressOf } from '../store/sources.ts'

/** A way to carry on in the very session that was saved. */
export interface Original {
  mode: 'resumed' | 'put-back'
  prepare(): Promise<void>
}

/**
 * The original, if it lacks nothing that was saved or can be put back whole. One that was cut or emptied is neither:
 * it is not ours to overwrite, so the session is written anew beside it.
 */
export function findOriginal(db: Database, session: Session, agent: Agent, host: Host): Original | undefined {
  const progress = progressOf(db, session.agent, session.nativeId)
  if (session.agent !== agent.name || session.parentNativeId || !progress?.complete) return undefined

  // Without the saved path, because only what the caller's own agent would find can be resumed.
  const source = agent.transcripts.find(host.env, session.nativeId)
  if (source) return { mode: 'resumed', prepare: async () => agent.writer.prepare?.(source, host) }
  return { mode: 'put-back', prepare: () => agent.writer.putBack(rawCopies(db, session, new Set()), host) }
}

function rawCopies(db: Database, session: Session, seen: Set<string>): RawCopy[] {
  const progress = progressOf(db, session.agent, session.nativeId)
  if (!progress || seen.has(session.id)) return []
  seen.add(session.id)
  const copy: RawCopy = {
    source: progress.source,
    batches: () => rawLines(db, session.id, progress.generation),
    files: () => sideFilesOf(db, session.id),
  }
  return [copy, ...subagentsOf(db, session).flatMap((subagent) => rawCopies(db, subagent, seen))]
}
