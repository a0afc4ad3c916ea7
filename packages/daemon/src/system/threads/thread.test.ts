import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { put, scratchFolder } from '../../../../../tests/support/scratch.ts'
import { createThread } from './thread.ts'

const WORKER = `require('node:worker_threads').parentPort.on('message', ({ request, port }) => {
  if (request === 'exit') process.exit(3)
  if (request === 'throw') throw new Error('thrown')
  port.postMessage({ result: request })
})`

test.each([
  ['exit', 'code 3'],
  ['throw', 'thrown'],
])('a worker that dies by %s fails its call, and the next call gets a new one', async (how, message) => {
  const thread = createThread(put(join(scratchFolder(), 'worker.cjs'), WORKER))
  onTestFinished(async () => void (await thread.end()))
  await expect(thread.call(how)).rejects.toThrow(message)
  expect(await thread.call('again')).toBe('again')
})
