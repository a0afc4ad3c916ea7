import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { refusalsOf } from '../../../../../tests/agents/model/requests.ts'
import { conversations } from '../../../../../tests/support/conversations.ts'
import { abridge } from '../../model/abridge.ts'
import { buildHandoff } from '../build-handoff.ts'
import { carry, MIN_BUDGET } from './carry.ts'
import { tokensOf } from './tokens.ts'

const SEED = 20_250_601
const RUNS = { 'any messages in any order': 150, 'one giant turn': 20, 'thousands of tiny turns': 5 }

const session = {
  id: '0a1b2c3d',
  agent: 'codex',
  cwd: '/app',
  status: 'idle',
  statusSince: 0,
  startedAt: 0,
  updatedAt: 0,
}

/** Carries a conversation as the store gives it: abridged, and whole on demand. */
function carried(whole, budget, redacting = true) {
  const messages = whole.map(({ role, parts }, id) => {
    const kept = parts.map(abridge)
    const origin = kept.some((part, index) => part !== parts[index]) ? { chunk: 0, key: String(id) } : undefined
    return { id, role, parts: kept, origin }
  })
  const unabridge = ({ id }) => ({ id, ...whole[id] })
  return carry({ messages, unabridge, handoff: buildHandoff({ session, messages }), budget, redacting })
}

const budgets = fc.oneof(
  fc.constant(MIN_BUDGET),
  fc.integer({ min: MIN_BUDGET, max: 5000 }),
  fc.integer({ min: MIN_BUDGET, max: 200_000 }),
)
const saying = (role, text) => ({ role, parts: [{ type: 'text', text }] })
const promptsOf = (history) => history.flatMap(({ parts = [] }) => parts.flatMap(({ text }) => text ?? []))

test.for(Object.keys(conversations))('%s: the history fits, ends on the note, and no provider refuses it', (shape) => {
  const property = fc.property(conversations[shape], budgets, fc.boolean(), (messages, budget, redacting) => {
    const { history, receipt } = carried(messages, budget, redacting)
    expect(tokensOf(history)).toBeLessThanOrEqual(budget)
    expect(receipt.tokens).toBe(tokensOf(history))
    expect(refusalsOf(history)).toEqual([])
    expect(promptsOf(history).at(-1)).toMatch(/^\[Handshake\] .*handshake search/)
  })
  fc.assert(property, { seed: SEED, numRuns: RUNS[shape], endOnFailure: true })
})

test('a budget with room for more items than a provider takes does not fill it', () => {
  const messages = Array.from({ length: 20_000 }, (_, index) => saying(index % 2 ? 'assistant' : 'user', 'k'))
  expect(refusalsOf(carried(messages, 1_000_000).history)).toEqual([])
})

describe('whatever the agent did in between', () => {
  const replies = conversations['any messages in any order'].map((all) => all.filter(({ role }) => role !== 'user'))
  const settings = { seed: SEED, numRuns: 25, endOnFailure: true }

  test("the user's own words all arrive, in order, where there is room for them", () => {
    const property = fc.property(fc.array(replies, { minLength: 1, maxLength: 5 }), budgets, (turns, budget) => {
      const prompts = turns.map((_, turn) => `Instruction ${turn}`)
      const messages = turns.flatMap((rest, turn) => [saying('user', prompts[turn]), ...rest])
      expect(promptsOf(carried(messages, budget + 500).history).filter((text) => prompts.includes(text))).toEqual(
        prompts,
      )
    })
    fc.assert(property, settings)
  })

  test('the first and the last prompt arrive where not all can', () => {
    const property = fc.property(replies, fc.integer({ min: 1500, max: 5000 }), (rest, budget) => {
      const pastes = Array.from({ length: 100 }, () => saying('user', 'A long paste. '.repeat(100)))
      const messages = [saying('user', 'First words'), ...pastes, saying('user', 'Last words'), ...rest]
      expect(promptsOf(carried(messages, budget).history)).toEqual(
        expect.arrayContaining(['First words', 'Last words']),
      )
    })
    fc.assert(property, settings)
  })
})
