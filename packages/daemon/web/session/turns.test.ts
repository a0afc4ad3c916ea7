import { expect, test } from 'vitest'
import { byTurn } from './turns.ts'

test('a turn keeps its checkpoints together, with a push in its middle, and apart from a turn of the same words', () => {
  const entries = [null, 2, null, 2, 1, 1, null].map((turn, id) => ({ id, turn, prompt: turn && 'go on' }))
  expect(byTurn(entries).map((turn) => turn.map(({ id }) => id))).toEqual([[0], [1, 2, 3], [4, 5], [6]])
})
