import { join } from 'node:path'
import { expect, test } from 'vitest'
import { put, scratchFolder } from '../../../../../tests/support/scratch.ts'
import { BATCH_BYTES, pullLines } from './jsonl-file.ts'

test('a long file does not hold the thread, even for a caller that never waits', async () => {
  const path = put(join(scratchFolder(), 'long.jsonl'), '{}\n'.repeat(2 * BATCH_BYTES))
  const events: string[] = []
  setImmediate(() => events.push('request'))
  for await (const { last } of pullLines(path, undefined)) if (last) events.push('end')
  expect(events).toEqual(['request', 'end'])
})
