import type { History } from '../../model/history.ts'
import { END_OF_COPY, marked } from '../../model/marks.ts'
import type { SavedMessage, Unabridge } from '../../model/session.ts'
import { knownSecrets } from '../../system/redact/known-secrets.ts'
import { redact } from '../../system/redact/redact.ts'
import { renderNote } from '../brief.ts'
import type { Handoff } from '../handoff.ts'
import { fit, type Tally } from './fit.ts'
import { type Relocation, relocate } from './relocate.ts'
import { repair } from './repair.ts'
import { BYTES_A_TOKEN, tokensOf } from './tokens.ts'

export const MIN_BUDGET = 500

const MAX_NOTE_BYTES = 12_000
const NOTE_SHARE = 0.4

/** What a restore did to a conversation. */
export interface Receipt extends Tally {
  /** An estimate. Null when the agent resumes its own original. */
  tokens: number | null
  budget: number
  /** Distinct secrets, by kind. */
  redacted: Record<string, number>
}

export interface Cargo {
  messages: readonly SavedMessage[]
  unabridge: Unabridge
  handoff: Handoff
  budget: number
  redacting: boolean
  relocation?: Relocation
}

/** The history that another agent is given: fitted to the budget, without secrets, and ending on Handshake's note. */
export function carry({ messages, unabridge, handoff, budget, redacting, relocation }: Cargo): {
  history: History
  receipt: Receipt
} {
  const known = redacting ? knownSecrets({ messages, unabridge }) : undefined
  const clean = <T>(value: T): { value: T; found: Record<string, number> } =>
    redacting ? redact(value, known) : { value, found: {} }

  // Fitting works from estimates, and repair and redaction add a little. Where that is too much, aim lower.
  for (let aim = budget; ; ) {
    const noteBytes = Math.min(MAX_NOTE_BYTES, aim * NOTE_SHARE * BYTES_A_TOKEN)
    const ending = (complete: boolean) => [
      marked('user', renderNote(handoff, { bytes: noteBytes, complete })),
      END_OF_COPY,
    ]
    const { messages: kept, tally } = fit(messages, aim - tokensOf(repair(ending(false))), unabridge)
    const { value, found } = clean([...kept, ...ending(tally.leftOut === 0)])
    const history = repair(relocation ? relocate(value, relocation) : value)
    const tokens = tokensOf(history)
    if (tokens <= budget || aim === 0) return { history, receipt: { ...tally, tokens, budget, redacted: found } }
    aim = Math.max(0, Math.floor(aim * Math.min(0.95, budget / tokens)))
  }
}
