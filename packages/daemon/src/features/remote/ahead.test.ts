import { setImmediate as turn } from 'node:timers/promises'
import { expect, test } from 'vitest'
import { ahead } from './ahead.ts'

test('outcomes come in order, and a failure is only that of its item', async () => {
  const outcomes: unknown[] = []
  const work = async (item: number): Promise<number> => {
    if (item === 2) throw new Error('two')
    await turn()
    return item * 10
  }
  for await (const [item, result] of ahead([1, 2, 3], work)) outcomes.push([item, await result.catch(String)])
  expect(outcomes).toEqual([
    [1, 10],
    [2, 'Error: two'],
    [3, 30],
  ])
})

test('a loop that is left waits for the one item that was begun ahead', async () => {
  const ended: number[] = []
  const work = (item: number): Promise<number> => turn().then(() => ended.push(item))
  for await (const _ of ahead([1, 2, 3], work)) break
  expect(ended).toEqual([1, 2])
})
