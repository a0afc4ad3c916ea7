import { marked } from '../../model/marks.ts'
import type { Message } from '../../model/message.ts'
import type { SavedMessage, Unabridge } from '../../model/session.ts'
import { type Block, blocksOf } from './blocks.ts'
import { createTokenBudget, type TokenBudget } from './token-budget.ts'
import { BYTES_A_TOKEN } from './tokens.ts'
import { abridged, cut, type Version, versionOf } from './versions.ts'

/** The lengths to which a long paste or summary is cut, tried in turn. */
const LENGTHS = [Number.POSITIVE_INFINITY, 30_000, 8000, 2000, 400]
const OLD_TEXT_LENGTH = 2000
const CLOSING_TEXT_LENGTH = 500
const PROMPTS_MADE_WHOLE = 20
/** For the line that marks a gap. */
const GAP_TOKENS = 24

/** Messages, by what became of them. */
export interface Tally {
  whole: number
  shortened: number
  leftOut: number
}

export interface Fitted {
  messages: Message[]
  tally: Tally
}

type Whole = (block: Block) => Version

/** Chooses what to carry within a budget of tokens: the user's own words, then the latest summary, then replies. */
export function fit(messages: readonly SavedMessage[], budget: number, unabridge: Unabridge): Fitted {
  const blocks = blocksOf(messages)
  const tokens = createTokenBudget(budget - GAP_TOKENS)
  const wholes = new Map<Block, Version>()
  const whole: Whole = (block) => {
    const version = wholes.get(block) ?? versionOf(block.messages.map(unabridge))
    wholes.set(block, version)
    return version
  }

  keepPrompts(
    tokens,
    blocks.filter(({ kind }) => kind === 'prompt'),
    whole,
  )
  keepSummary(tokens, blocks.filter(({ kind }) => kind === 'summary').slice(-1), whole)
  keepReplies(tokens, blocks, whole)
  return assemble(blocks, tokens.bought)
}

/** All of them, with long pastes cut as far as it takes; or else the earliest and the latest. */
function keepPrompts(budget: TokenBudget, prompts: Block[], whole: Whole): void {
  // Only images and very long pastes are abridged in a prompt, and each one costs a read of the raw records.
  const madeWhole = new Set([
    prompts[0],
    ...prompts.filter((block) => !abridged(block).whole).slice(-PROMPTS_MADE_WHOLE),
  ])
  const at = (length: number) => (block: Block) => cut(madeWhole.has(block) ? whole(block) : abridged(block), length)
  // Prompts alone do not say where the work stands, so they never take quite everything.
  const spare = budget.left() / 5
  const terms = { spare, fee: GAP_TOKENS }
  const allFit = (length: number): boolean => budget.affords(prompts, at(length), terms)
  const fromBothEnds = prompts.flatMap((_, index) => prompts.at(index % 2 === 0 ? index / 2 : -(index + 1) / 2) ?? [])
  const shortest = Math.min(...LENGTHS)
  // In a long session not even that fits, which spares trying the others.
  const length = allFit(shortest) ? LENGTHS.find(allFit) : undefined
  budget.buy(fromBothEnds, at(length ?? shortest), terms)
}

function keepSummary(budget: TokenBudget, summary: Block[], whole: Whole): void {
  const terms = { spare: budget.left() / 4, fee: GAP_TOKENS }
  LENGTHS.some((length) => budget.buy(summary, (block) => cut(whole(block), length), terms))
}

/** The newest whole, older ones with their tool output cut, and of the oldest turns only the closing words. */
function keepReplies(budget: TokenBudget, blocks: Block[], whole: Whole): void {
  const replies = blocks.filter(({ kind }) => kind === 'reply').reverse()
  const closing = blocks.filter(({ kind }, index) => kind === 'reply' && blocks[index + 1]?.kind === 'prompt').reverse()
  const lacking = (some: Block[]): Block[] => some.filter((block) => !budget.bought.has(block))
  const old = (block: Block): Version => cut(abridged(block), OLD_TEXT_LENGTH)
  const room = budget.left()
  // No single output may crowd out the turns around it.
  const longest = Math.max(OLD_TEXT_LENGTH, (room * BYTES_A_TOKEN) / 6)

  // Cut replies are cheap, so they get half of the room before any is made whole.
  const spare = budget.buy(replies, old, { spare: room / 2 }) ? 0 : room / 10
  budget.buy(replies, (block) => cut(whole(block), longest), { spare })
  budget.buy(lacking(replies), old, { spare })
  budget.buy(lacking(closing), (block) => cut(abridged(block), CLOSING_TEXT_LENGTH), { fee: GAP_TOKENS })
  budget.buy(replies, whole)
}

function assemble(blocks: Block[], bought: ReadonlyMap<Block, Version>): Fitted {
  const messages: Message[] = []
  const tally: Tally = { whole: 0, shortened: 0, leftOut: 0 }
  let gap = 0
  let lostPrompt = false
  const closeGap = (marking: boolean): void => {
    if (gap > 0 && marking)
      messages.push(marked('assistant', `${gap} ${gap === 1 ? 'message' : 'messages'} left out here.`))
    gap = 0
    lostPrompt = false
  }

  for (const block of blocks) {
    const version = bought.get(block)
    const count = block.messages.length
    tally[version ? (version.whole ? 'whole' : 'shortened') : 'leftOut'] += count
    if (version) {
      // A prompt and the reply that closed its turn read well without the steps between them.
      closeGap(lostPrompt || block.kind !== 'reply')
      for (const message of version.messages) messages.push(message)
    } else {
      gap += count
      lostPrompt ||= block.kind === 'prompt'
    }
  }
  closeGap(true)
  return { messages, tally }
}
