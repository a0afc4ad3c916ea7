import type { Block } from './blocks.ts'
import { partTokens, sum } from './tokens.ts'
import type { Version } from './versions.ts'

/** OpenAI refuses more than 16,384 items. Half are left for the work to come. */
const MAX_ITEMS = 8000

export interface Terms {
  /** Tokens that must be left afterwards. */
  spare?: number
  /** Paid on top of each block's price. */
  fee?: number
}

/** A budget of tokens, and what it has been spent on. Buying a block again swaps its version for the difference. */
export interface TokenBudget {
  bought: ReadonlyMap<Block, Version>
  left(): number
  /** Whether all of some blocks, none of which has been bought, could be. */
  affords(blocks: readonly Block[], version: (block: Block) => Version, terms: Required<Terms>): boolean
  /** Buys blocks in turn until one is too dear, and tells whether it got them all. */
  buy(blocks: readonly Block[], version: (block: Block) => Version, terms?: Terms): boolean
}

export function createTokenBudget(budget: number): TokenBudget {
  const bought = new Map<Block, Version & { tokens: number }>()
  let left = budget
  // With a least price for each part, staying within the budget also means staying within the item limit.
  const price = ({ messages }: Version): number =>
    sum(messages.map(({ parts }) => sum(parts.map((part) => Math.max(partTokens(part), budget / MAX_ITEMS)))))

  return {
    bought,
    affords(blocks, versionOf, { spare, fee }) {
      let rest = left - spare
      return blocks.every((block) => {
        rest -= price(versionOf(block)) + fee
        return rest >= 0
      })
    },
    left: () => left,
    buy: (blocks, versionOf, { spare = 0, fee = 0 } = {}) =>
      blocks.every((block) => {
        const held = bought.get(block)
        if (held?.whole) return true
        const version = versionOf(block)
        const tokens = price(version)
        const cost = tokens + fee - (held?.tokens ?? 0)
        if (cost > 0 && cost > left - spare) return false
        bought.set(block, { ...version, tokens })
        left -= cost
        return true
      }),
  }
}
