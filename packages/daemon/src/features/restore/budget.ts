import { MIN_BUDGET } from '../../handoff/carry/carry.ts'
import { sum, textTokens } from '../../handoff/carry/tokens.ts'
import type { TargetModel } from '../../model/target-model.ts'
import type { Agent, Host } from '../../system/agents/agent.ts'

/** With the agent's own prompt, this leaves about half of a usual window free. */
const HISTORY_SHARE = 0.35
/** No agent asks for a longer answer by default. */
const LONGEST_ANSWER = 32_000
/** From this window on, instruction files do not reach into the history's share, and need not be read for it. */
const ROOMY = 128_000
/** Below this, little more than the closing note is carried. */
const HARDLY_ANY = 2000

/** Why a budget is what it is. */
export interface Bounds {
  /** The context window, in tokens. `assumed` says that the agent's settings do not give it. */
  window: { tokens: number; model: string | null; assumed: boolean }
  boundedBy: 'window' | 'ceiling' | 'request'
}

export interface Budget {
  tokens: number
  bounds: Bounds
  /** For a restore that carries anything. */
  warnings: string[]
}

/** How much history a model is given: what was asked for, or else its share of the window up to the ceiling. */
export async function budgetOf(
  agent: Agent,
  model: TargetModel,
  place: Pick<Host, 'cwd' | 'env'>,
  limits: { ceiling: number; asked?: number },
): Promise<Budget> {
  const { ceiling, asked } = limits
  const { usualWindow, ownTokens } = agent.models
  const size = model.window ?? usualWindow
  const answer = Math.min(model.answer ?? size / 4, size / 2, LONGEST_ANSWER)
  const instructions = size < ROOMY || asked ? await agent.instructions.files(place) : []
  const loaded = sum(instructions.map(({ text }) => textTokens(text)))
  const room = Math.max(0, Math.floor(size - ownTokens - loaded - answer))
  const share = Math.max(MIN_BUDGET, Math.min(room, Math.floor(size * HISTORY_SHARE)))

  const window = { tokens: size, model: model.name ?? null, assumed: model.window === undefined }
  const bounds: Bounds = { window, boundedBy: asked ? 'request' : ceiling < share ? 'ceiling' : 'window' }
  const tokens = asked ?? Math.min(share, ceiling)

  const left =
    `${window.assumed ? 'An assumed' : 'A'} window of ${grouped(size)} tokens leaves ` +
    `${room > 0 ? `about ${grouped(room)}` : 'none'} for history, after ${agent.label}'s own prompt, its instruction files and room to answer.`
  const warnings: string[] = []
  if (asked && asked > room) warnings.push(`${left} The model may refuse a history of ${grouped(asked)}.`)
  else if (!asked && room < HARDLY_ANY) {
    const risk = room < MIN_BUDGET ? ', and the model may refuse even that' : ''
    warnings.push(`${left} Hardly anything is carried${risk}. Choose a model with a larger window, or another agent.`)
  }
  return { tokens, bounds, warnings }
}

function grouped(amount: number): string {
  return String(amount).replace(/\B(?=(\d{3})+$)/g, ',')
}
