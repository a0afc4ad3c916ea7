import type { Ancestry } from '../../history/sessions/lineage.ts'
import { conversationOf } from '../../history/sessions/lineage.ts'
import type { Checkpoint } from '../../model/checkpoint.ts'
import { textOf } from '../../model/message.ts'
import type { SavedMessage, Session } from '../../model/session.ts'
import { oneLine } from '../../model/text.ts'
import { checkpointsOf } from '../../system/store/checkpoints.ts'
import type { Database } from '../../system/store/database.ts'
import { messageIdsOf } from '../../system/store/messages.ts'

const PROMPT_LENGTH = 500

/** A prompt with all that was done about it, also in the agents that carried it on. */
export interface Turn {
  session: Session
  prompt: SavedMessage
  /** The checkpoint of the files that it started from, which may have lost its snapshot. */
  before: Checkpoint | undefined
}

export interface TurnView {
  sessionId: string
  agent: string
  prompt: string
}

export function viewTurn({ session, prompt }: Turn): TurnView {
  return { sessionId: session.id, agent: session.agent, prompt: oneLine(textOf(prompt), PROMPT_LENGTH) }
}

interface Said {
  message: SavedMessage
  session: Session
  checkpoints: Checkpoint[]
}

/** The turns that led up to where a session is, oldest first. */
export function turnsOf(db: Database, { session, lineage }: Ancestry): Turn[] {
  const { legs, messages } = conversationOf(db, session, session.head, lineage)
  const owners = legs.map(({ session }) => ({
    session,
    ids: new Set(messageIdsOf(db, session.id)),
    checkpoints: checkpointsOf(db, session.id).filter(({ kind }) => kind !== 'undo'),
  }))
  const said = messages.flatMap((message): Said | [] => {
    const owner = message.role !== 'system' && owners.find(({ ids }) => ids.has(message.id))
    return owner ? { ...owner, message } : []
  })

  return said.flatMap((each, index): Turn | [] => {
    if (each.message.role !== 'user') return []
    const previous = said[index - 1]
    const before = checkpointBefore(each, previous, firstResultAfter(said, index))
    // A prompt that is typed while the agent works begins no turn.
    if (!before && previous?.message.role === 'tool' && previous.session === each.session) return []
    return { session: each.session, prompt: each.message, before }
  })
}

function firstResultAfter(said: readonly Said[], index: number): number | undefined {
  let next = index + 1
  while (said[next]?.message.role === 'assistant') next++
  const message = said[next]?.message
  return message?.role === 'tool' ? message.time : undefined
}

/** The newest between a prompt and the message before it. Any earlier one would lack that turn's files. */
function checkpointBefore(prompt: Said, previous: Said | undefined, firstResult = Infinity): Checkpoint | undefined {
  const between = ({ checkpoints }: Said, from: number, to: number): Checkpoint[] =>
    checkpoints.filter(({ head }) => (head ?? 0) >= from && (head ?? 0) <= to)
  const last = previous?.message.id ?? 0
  const end = prompt.message.parent ?? 0
  const candidates =
    !previous || previous.session === prompt.session
      ? between(prompt, last, end)
      : [...between(prompt, 0, end), ...between(previous, last, last)]
  const usable = candidates.filter(({ snapshot }) => snapshot)
  // One that was begun after the turn's first tool had run may hold what that did.
  return usable.find(({ createdAt }) => createdAt <= firstResult) ?? usable[0] ?? candidates[0]
}
