import type { Leg } from '../history/sessions/lineage.ts'
import type { SavedMessage } from '../model/session.ts'
import { isAtLimit } from '../model/status.ts'
import type { CutOff } from './handoff.ts'
import { progressOf } from './progress.ts'
import { quote } from './said.ts'
import type { Turn } from './turns.ts'

/** Where a usage limit ended a conversation, in its last session or in one that later ones have added nothing to. */
export function cutOffOf(
  legs: readonly Leg[],
  messages: readonly SavedMessage[],
  turns: readonly Turn[],
): CutOff | null {
  const last = legs.findLast(
    ({ session, head }, index) =>
      isAtLimit(session) && head === session.head && (index === legs.length - 1 || head === messages.at(-1)?.id),
  )
  if (!last) return null
  const request = turns.findLast(({ kind }) => kind === 'request') ?? turns.at(-1)
  const { unfinished } = progressOf(messages.slice((request?.index ?? -1) + 1), null)
  return {
    agent: last.session.agent,
    request: request ? quote(request.words, 2000) : null,
    call: unfinished.at(-1)?.text ?? null,
  }
}
