import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { build } from '@handshake/core/build'
import { expect, onTestFinished, test, vi } from 'vitest'
import { claudeTranscript } from '../../../../../tests/support/claude-transcript.ts'
import { put, scratchFolder } from '../../../../../tests/support/scratch.ts'
import { claudeCode } from '../../system/agents/claude-code/index.ts'
import { createThread } from '../../system/threads/thread.ts'
import { parseBatch } from './parse-batch.ts'
import { parseOn } from './parse-thread.ts'

const BUNDLE = fileURLToPath(new URL('../../../../../dist/parse.cjs', import.meta.url))

/** Parses three transcripts at once, checks them against this thread's results, and gives the thread's failures. */
async function failuresOf(bundle: string) {
  const batches = ['one', 'two', 'three'].map((prompt) => {
    const transcript = claudeTranscript(scratchFolder(), '/app')
    transcript.turn(prompt, 'Done')
    return readFileSync(transcript.path)
  })
  const onFailure = vi.fn()
  const inThread = parseOn(createThread(bundle), onFailure)
  const digests = await Promise.all(batches.map((lines) => inThread(claudeCode, null, lines)))
  expect(digests.map((each) => ({ ...each, brotli: Buffer.from(each.brotli) }))).toEqual(
    batches.map((lines) => parseBatch(claudeCode, null, lines)),
  )
  return onFailure.mock.calls.map(([error]) => error.message)
}

test('the thread makes of each batch what this one would', async () => {
  const { builtAt } = build
  build.builtAt = Number(/builtAt:(\d+)/.exec(readFileSync(BUNDLE, 'utf8'))?.[1])
  onTestFinished(() => void Object.assign(build, { builtAt }))
  expect(await failuresOf(BUNDLE)).toEqual([])
})

test('a thread of another build is not used', async () => {
  expect(await failuresOf(BUNDLE)).toEqual([expect.stringContaining('another build')])
})

test('a thread that fails with work in hand loses none of it', async () => {
  const script = `require('node:worker_threads').parentPort.on('message', () => { throw new Error('broken') })`
  expect(await failuresOf(put(join(scratchFolder(), 'broken.cjs'), script))).toEqual(['broken'])
})
