import { expect, test } from 'vitest'
import { runsOf } from './runs.ts'

const batch = (text: string, restart = false) => ({ lines: Buffer.from(text), cursor: text, restart })

test('a restart begins a run, and only the end of the source makes one the last', async () => {
  const seen = []
  const pulled = [batch('aa'), batch('bb'), batch('c'), batch('d', true), batch('e')]
  for await (const { lines, isLast } of runsOf(pulled, () => 4)) seen.push([lines.join(' '), isLast])
  expect(seen).toEqual([
    ['aa bb', false],
    ['c', false],
    ['d e', true],
  ])
})

test('what was pulled before a failure is still given', async () => {
  function* failing() {
    yield batch('kept')
    throw new Error('unreadable')
  }
  const runs = runsOf(failing(), () => 100)
  expect((await runs.next()).value).toMatchObject({ batches: [{ cursor: 'kept' }], isLast: false })
  await expect(runs.next()).rejects.toThrow('unreadable')
})
