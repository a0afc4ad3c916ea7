import type { Leg } from '../history/sessions/lineage.ts'
import { textOf } from '../model/message.ts'
import type { SavedMessage } from '../model/session.ts'
import { isAtLimit } from '../model/status.ts'
import type { CutOff } from './handoff.ts'
import { progressOf } from './progress.ts'
import { quote } from './said.ts'

/** Where a usage limit ended a conversation, in its last session or in one that later ones have added nothing to. */
export function cutOffOf(legs: readonly Leg[], messages: readonly SavedMessage[]): CutOff | null {
  const last = legs.findLast(
    ({ session, head }, index) =>
      isAtLimit(session) && head === session.head && (index === legs.length - 1 || head === messages.at(-1)?.id),
  )
  if (!last) return null
  const start = messages.findLastIndex(isRequest)
  const request = messages[start]
  const { unfinished } = progressOf(messages.slice(start + 1), null)
  return {
    agent: last.session.agent,
    request: request ? quote(textOf(request), 2000) : null,
    call: unfinished.at(-1)?.text ?? null,
  }
}

/** An answer to the agent's question comes with that call's result, and belongs to the request before it. */
function isRequest(message: SavedMessage): boolean {
  const answers = message.parts.some(({ type }) => type === 'tool_result')
  return message.role === 'user' && !answers && textOf(message).trim() !== ''
}
