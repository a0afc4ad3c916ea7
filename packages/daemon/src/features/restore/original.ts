import type { Receipt } from '../../handoff/carry/carry.ts'
import type { Ancestry } from '../../history/sessions/lineage.ts'
import type { Session } from '../../model/session.ts'
import type { RawCopy, Source } from '../../system/agents/agent.ts'
import { rawLines } from '../../system/store/chunks.ts'
import type { Database } from '../../system/store/database.ts'
import { hasMoved } from '../../system/store/moves.ts'
import { subagentsOf } from '../../system/store/sessions.ts'
import { sideFilesOf } from '../../system/store/side-files.ts'
import { type Progress, progressOf } from '../../system/store/sources.ts'
import type { Move } from './move.ts'

export interface Original {
  mode: 'resumed' | 'put-back'
  /** Where the agent still has it. */
  source: Source | undefined
  receipt: Receipt
}

/**
 * The very session that was saved, if it is wanted as it is, and lacks nothing or can be put back whole. One that was cut
 * or emptied is neither: it is not ours to overwrite, so the session is written anew beside it.
 */
export async function theOriginal(
  db: Database,
  { session, origins }: Ancestry,
  move: Move,
): Promise<Original | undefined> {
  const { request, agent, host, destination, budget } = move
  const moves = origins.get(session.id) || request.worktree || (request.dir !== undefined && host.cwd !== session.cwd)
  if (moves || hasMoved(db, session) || request.brief || request.at || request.budget) return undefined
  // A copy's closing note speaks of the tree as it was before.
  if (request.applied?.changes && session.restoredFrom) return undefined
  const progress = progressOf(db, session.agent, session.nativeId)
  if (session.agent !== agent.name || session.parentNativeId || !progress?.complete) return undefined

  // Without the saved path, because only what the caller's own agent would find can be resumed.
  const source = agent.transcripts.find(host.env, session.nativeId)
  if (!source && !agent.writer?.putBack) {
    destination.warnings.push(`${agent.label} no longer has this session and cannot take it back exactly.`)
    return undefined
  }
  const obstacle = source && agent.runner.resumeObstacle?.(source.path)
  if (obstacle) {
    destination.warnings.push(obstacle)
    return undefined
  }
  const refusal = await agent.writer?.refusesOriginal?.(rawCopy(db, session, progress), host)
  if (refusal) {
    destination.warnings.push(`${refusal} It is written anew.`)
    return undefined
  }
  const receipt = {
    whole: session.messageCount,
    shortened: 0,
    leftOut: 0,
    tokens: null,
    budget: budget.tokens,
    notCarried: [],
    redacted: {},
  }
  return { mode: source ? 'resumed' : 'put-back', source, receipt }
}

/** Of a session, and then of its subagents. */
export function rawCopies(db: Database, session: Session, seen = new Set<string>()): RawCopy[] {
  const progress = progressOf(db, session.agent, session.nativeId)
  if (!progress || seen.has(session.id)) return []
  seen.add(session.id)
  return [rawCopy(db, session, progress), ...subagentsOf(db, session).flatMap((each) => rawCopies(db, each, seen))]
}

function rawCopy(db: Database, { id }: Session, { source, generation }: Progress): RawCopy {
  return { source, batches: () => rawLines(db, id, generation), files: () => sideFilesOf(db, id) }
}
