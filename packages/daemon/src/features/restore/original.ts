import type { Session } from '../../model/session.ts'
import type { RawCopy } from '../../system/agents/agent.ts'
import { rawLines } from '../../system/store/chunks.ts'
import type { Database } from '../../system/store/database.ts'
import { subagentsOf } from '../../system/store/sessions.ts'
import { sideFilesOf } from '../../system/store/side-files.ts'
import { type Progress, progressOf } from '../../system/store/sources.ts'
import { writtenSource } from './confirm.ts'
import { driftNote } from './drift-note.ts'
import { type Move, type Plan, resuming } from './plan.ts'

/**
 * The very session that was saved, if it lacks nothing or can be put back whole. One that was cut or emptied is neither:
 * it is not ours to overwrite, so the session is written anew beside it.
 */
export async function theOriginal({ db }: { db: Database }, move: Move): Promise<Plan | undefined> {
  const { session, agent, host, budget } = move
  const progress = progressOf(db, session.agent, session.nativeId)
  if (session.agent !== agent.name || session.parentNativeId || !progress?.complete) return undefined

  // Without the saved path, because only what the caller's own agent would find can be resumed.
  const source = agent.transcripts.find(host.env, session.nativeId)
  if (!source && !agent.writer.putBack) {
    move.destination.warnings.push(`${agent.label} no longer has this session and cannot take it back exactly.`)
    return undefined
  }
  const refusal = await agent.writer.refusesOriginal?.(rawCopy(db, session, progress), host)
  if (refusal) {
    move.destination.warnings.push(`${refusal} It is written anew.`)
    return undefined
  }
  const launch = resuming(move, session.nativeId)
  return {
    mode: source ? 'resumed' : 'put-back',
    receipt: { whole: session.messageCount, shortened: 0, leftOut: 0, tokens: null, budget, redacted: {} },
    launch,
    async carryOut() {
      if (source) await agent.writer.prepare?.(source, host)
      else await agent.writer.putBack?.(rawCopies(db, session, new Set()), host)
      if (!source) writtenSource(agent, host, session.nativeId)
      return { ...launch, followUp: { kind: 'tell', session, note: await driftNote(move) } }
    },
  }
}

function rawCopies(db: Database, session: Session, seen: Set<string>): RawCopy[] {
  const progress = progressOf(db, session.agent, session.nativeId)
  if (!progress || seen.has(session.id)) return []
  seen.add(session.id)
  return [rawCopy(db, session, progress), ...subagentsOf(db, session).flatMap((each) => rawCopies(db, each, seen))]
}

function rawCopy(db: Database, { id }: Session, { source, generation }: Progress): RawCopy {
  return { source, batches: () => rawLines(db, id, generation), files: () => sideFilesOf(db, id) }
}
