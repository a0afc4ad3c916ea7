import { truncateSync } from 'node:fs'
import { join } from 'node:path'
import { setImmediate as nextTurn } from 'node:timers/promises'
import { expect, test } from 'vitest'
import { put, scratchFolder } from '../../../../../tests/support/scratch.ts'
import { codex } from '../../system/agents/codex/index.ts'
import { createQueue } from './queue.ts'

test('an import reads only two large files at once, the newest, and a live session does not wait for them', async () => {
  const path = put(join(scratchFolder(), 'large.jsonl'), '')
  truncateSync(path, 100_000_000)
  const started = []
  const queue = createQueue(({ source }) => new Promise(() => started.push(source.nativeId)))
  const add = (nativeId, updatedAt) => queue.add({ agent: codex, source: { nativeId, path, updatedAt, stamp: '' } })

  for (const time of [1, 2, 3, 4]) add(`old ${time}`, time)
  await nextTurn()
  add('live', Date.now())
  await nextTurn()
  expect(started).toEqual(['old 4', 'old 3', 'live'])
})
