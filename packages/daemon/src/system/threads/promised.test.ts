import { expect, test } from 'vitest'
import { receivingPromises, sendingPromises } from './promised.ts'

function sent(value: unknown): unknown {
  const sending = sendingPromises(value)
  return receivingPromises(structuredClone(sending.value, { transfer: sending.ports }))
}

test('promises among the fields arrive as promises, and one that rejects gives nothing', async () => {
  const arrived = sent({ name: 'a', found: Promise.resolve([1]), failed: Promise.reject(new Error('no')) })
  expect(await Promise.all(Object.values(arrived ?? {}))).toEqual(['a', [1], undefined])
})

test.each([[null], ['file'], [['a', 'b']]])('%j arrives as it is', (value) => {
  expect(sent(value)).toEqual(value)
})
