import { setTimeout as delay } from 'node:timers/promises'
import { HandshakeError } from '@handshake/core/errors'
import { SERVER_NAME } from '@handshake/hooks/install/server-entry'
import { type LookupNeeds, resolveSession } from '../../history/sessions/resolve.ts'
import { partsOf } from '../../model/message.ts'
import type { Session } from '../../model/session.ts'
import type { CallerClues } from '../../system/agents/agent.ts'
import { agents, findAgent } from '../../system/agents/index.ts'
import { projectOf } from '../../system/git/project.ts'
import type { Database } from '../../system/store/database.ts'
import { lastMessages } from '../../system/store/messages.ts'
import { listSessions } from '../../system/store/session-queries.ts'
import { sessionByNativeId } from '../../system/store/sessions.ts'

const CANDIDATES = 50
const MESSAGES_SEARCHED = 30
/** Agents write their transcripts a moment late, so a call can arrive before any trace of it. */
const WRITE_DELAY = 400

/** What `handshake mcp` knows of the agent that started it. */
export interface Client {
  agent?: string
  cwd?: string
  parentPid?: number
  /** The value of the agent's `callerVariable`. */
  nativeId?: string
}

export type Clues = Client & CallerClues

/** The session that a tool call comes from. Where two could be it, this refuses rather than guess. */
export async function callingSession(
  needs: LookupNeeds,
  caller: Clues,
  agentName: string | undefined,
): Promise<Session> {
  const { db, env, capture } = needs
  const agent = findAgent(agentName ?? caller.agent ?? '')?.name ?? agentName?.toLowerCase()
  const [told] = agents.flatMap(({ name, callerId }) => {
    const stated = name === caller.agent ? caller.nativeId : undefined
    const nativeId = (agent ?? name) === name ? (callerId?.(caller, env) ?? stated) : undefined
    return nativeId ? { agent: name, nativeId } : []
  })
  if (told) {
    await capture.refresh(told)
    const session = sessionByNativeId(db, told.agent, told.nativeId)
    if (session) return topOf(db, session)
  }

  await delay(WRITE_DELAY)
  await capture.sync()
  if (told) return topOf(db, await resolveSession(needs, { session: told.nativeId }))
  const recent = listSessions(db, { agent, project: caller.cwd && projectOf(caller.cwd), limit: CANDIDATES })
  const live = recent.filter(({ status }) => status !== 'stopped')
  // An agent that calls a tool is in the middle of a turn.
  const midTurn = caller.agent ? live.filter(({ status }) => status === 'running' || status === 'waiting') : []
  const [only, ...others] =
    [
      recent.filter((session) => madeCall(db, session, caller)),
      midTurn.filter((session) => findAgent(session.agent)?.logsCallsFirst && awaitsAnswer(db, session)),
      midTurn,
      live,
      caller.cwd ? recent.slice(0, 1) : recent,
    ].find((sessions) => sessions.length > 0) ?? []

  if (!only)
    throw new HandshakeError(
      'SESSION_NOT_FOUND',
      'No saved session matches this caller.',
      'Pass session_id; list_sessions shows the ids.',
    )
  if (others.length === 0) return only
  const lines = [only, ...others]
    .slice(0, 10)
    .map(({ id, agent, status, title }) => `\n- ${id} (${agent}, ${status}) ${title ?? ''}`)
  throw new HandshakeError(
    'SESSION_AMBIGUOUS',
    `Several sessions could be yours:${lines.join('')}`,
    'Call again with your own as session_id, or ask the user which it is.',
  )
}

/** Some agents put the id of the tool call in `_meta`, and the transcript has the same one. */
function madeCall(db: Database, session: Session, { meta }: Clues): boolean {
  const values = Object.values(meta)
  return (
    values.length > 0 &&
    partsOf(lastMessages(db, session.id, MESSAGES_SEARCHED), 'tool_call').some(({ id }) => values.includes(id))
  )
}

function awaitsAnswer(db: Database, session: Session): boolean {
  const messages = lastMessages(db, session.id, MESSAGES_SEARCHED)
  const answered = new Set(partsOf(messages, 'tool_result').map(({ callId }) => callId))
  return partsOf(messages, 'tool_call').some(({ id, name }) => name.includes(SERVER_NAME) && !answered.has(id))
}

/** A subagent acts for the session that started it. */
function topOf(db: Database, session: Session): Session {
  return (session.parentNativeId && sessionByNativeId(db, session.agent, session.parentNativeId)) || session
}
