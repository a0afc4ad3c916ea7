import { attachmentsOf } from '../../model/attachment.ts'
import type { CarriedGuidance, Guidance } from '../../model/guidance.ts'
import type { History } from '../../model/history.ts'
import { paragraphs } from '../../model/markdown.ts'
import { END_OF_COPY, END_OF_CUT_COPY, MARK, marked } from '../../model/marks.ts'
import type { SavedMessage, Unabridge } from '../../model/session.ts'
import type { TargetModel } from '../../model/target-model.ts'
import { knownSecrets } from '../../system/redact/known-secrets.ts'
import { redact, secretsIn } from '../../system/redact/redact.ts'
import { MAX_BRIEF_BYTES, renderBrief, renderNote } from '../brief.ts'
import type { Handoff } from '../handoff.ts'
import { goneTools, type MissingTools } from '../missing-tools.ts'
import { backgroundOf, withBackground } from './background.ts'
import { fit, type Tally } from './fit.ts'
import { fitGuidance, roomForGuidance, roomInBrief } from './guidance.ts'
import { type NotCarried, screen } from './not-carried.ts'
import { type Relocation, relocate } from './relocate.ts'
import { repair } from './repair.ts'
import { BYTES_A_TOKEN, textTokens, tokensOf } from './tokens.ts'

export const MIN_BUDGET = 500

const MAX_NOTE_BYTES = 12_000
const NOTE_SHARE = 0.4

/** What a restore did to a conversation. */
export interface Receipt extends Tally {
  /** An estimate. Null when the agent resumes its own original. */
  tokens: number | null
  budget: number
  /** What the carried messages held that the model cannot be given. */
  notCarried: NotCarried[]
  /** Distinct secrets, by kind. */
  redacted: Record<string, number>
  /** Absent when the agent resumes its own original. */
  missing?: MissingTools
  /** The instruction files, skills and mentioned files that the agent would lack. Absent likewise. */
  instructions?: CarriedGuidance[]
}

export interface Cargo {
  messages: readonly SavedMessage[]
  unabridge: Unabridge
  handoff: Handoff
  budget: number
  model?: TargetModel
  redacting: boolean
  relocation?: Relocation
  guidance?: readonly Guidance[]
  missing?: MissingTools
}

/** A new session, for a writer to put in its agent's own format. */
export interface Copy {
  mode: 'native'
  title: string
  branch: string | undefined
  history: History
  receipt: Receipt
}

/** A new session's first reading. It needs nothing of the agent's formats. */
export interface Brief {
  mode: 'brief'
  text: string
  receipt: Receipt
}

/** The history that another agent is given: fitted to the budget, without secrets, and ending on Handshake's note. */
export function carry(cargo: Cargo): Copy {
  const { messages, unabridge, handoff, budget, redacting, guidance = [] } = cargo
  const clean = cleanerOf(cargo)
  const name = handoff.title ?? 'Restored session'
  const title = redacting ? redact(name).value : name
  const branch = handoff.git?.branch ?? undefined

  // Fitting works from estimates, and repair and redaction add a little. Where that is too much, aim lower.
  for (let aim = budget; ; ) {
    const noteBytes = Math.min(MAX_NOTE_BYTES, aim * NOTE_SHARE * BYTES_A_TOKEN)
    const ending = (complete: boolean, whole = false, given?: CarriedGuidance[]) => [
      marked(
        'user',
        paragraphs(renderNote(handoff, { bytes: noteBytes, complete, whole }), goneTools(cargo.missing, given)),
      ),
      handoff.cutOff ? END_OF_CUT_COPY : END_OF_COPY,
    ]
    const background = backgroundOf(handoff, noteBytes / 2)
    const room = aim - tokensOf(repair([...background, ...ending(false)]))
    const rules = fitGuidance(guidance, guidance.length > 0 ? roomForGuidance(messages, room) : 0)
    const told = rules.text ? [marked('user', rules.text)] : []
    const { messages: kept, tally } = fit(messages, room - (rules.text ? textTokens(rules.text) : 0), unabridge)
    const { value, found } = clean([
      ...withBackground(kept, background, messages.slice(-handoff.summaryAge)),
      ...told,
      ...ending(tally.leftOut === 0, tally.leftOut + tally.shortened === 0, rules.listed),
    ])
    const files = rules.listed.flatMap(({ kind, name, carried }) => (kind === 'file' && carried !== 'no' ? name : []))
    const screened = screen(value, cargo.model ?? {}, files)
    const history = repair(screened.messages)
    const tokens = tokensOf(history)
    const receipt = {
      ...tally,
      tokens,
      budget,
      notCarried: screened.lost,
      redacted: found,
      missing: cargo.missing,
      instructions: rules.listed,
    }
    if (tokens <= budget || aim === 0) return { mode: 'native', title, branch, history, receipt }
    aim = Math.max(0, Math.floor(aim * Math.min(0.95, budget / tokens)))
  }
}

export function carryBrief(cargo: Cargo): Brief {
  const { messages, unabridge, handoff, budget } = cargo
  const prompts = messages.filter(({ role }) => role === 'user')
  const files = prompts
    .filter((prompt) => attachmentsOf(prompt).length > 0)
    .map(unabridge)
    .flatMap(attachmentsOf)
  const rules = fitGuidance([...files.reverse(), ...(cargo.guidance ?? [])], roomInBrief(budget))
  const notCarried = screen(prompts, {}).lost.filter(({ kind }) => kind === 'attachment')
  const { value, found } = cleanerOf(cargo)({ handoff, notCarried, told: rules.text && `\n${MARK} ${rules.text}\n` })
  // A little under the budget, for what quoting adds.
  const gone = goneTools(cargo.missing, rules.listed)
  const room = Math.min(MAX_BRIEF_BYTES, budget * BYTES_A_TOKEN * 0.85 - Buffer.byteLength(value.told)) - gone.length
  const text = renderBrief(value.handoff, room) + (gone && `\n${gone}\n`) + value.told
  const tally = {
    whole: 0,
    shortened: 0,
    leftOut: messages.length,
    notCarried: value.notCarried,
    missing: cargo.missing,
    instructions: rules.listed,
  }
  return { mode: 'brief', text, receipt: { ...tally, tokens: textTokens(text), budget, redacted: found } }
}

/** Redacts a value, and then points its paths at the project's new place. */
function cleanerOf(cargo: Cargo): <T>(value: T) => { value: T; found: Receipt['redacted'] } {
  const { redacting, relocation } = cargo
  const known = redacting ? new Map([...knownSecrets(cargo), ...secretsIn(cargo.guidance ?? [])]) : undefined
  return (raw) => {
    const { value, found } = redacting ? redact(raw, known) : { value: raw, found: {} }
    return { value: relocation ? relocate(value, relocation) : value, found }
  }
}
