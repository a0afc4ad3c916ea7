import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { threadId } from 'node:worker_threads'
import { expect, test, vi } from 'vitest'
import { scratchFolder } from '../../../../../tests/support/scratch.ts'
import { createFile } from './native-files.ts'

test('two threads create files in one folder at once', async () => {
  vi.resetModules()
  vi.doMock('node:worker_threads', () => ({ threadId: threadId + 1 }))
  const otherThread = await import('./native-files.ts')
  const folder = scratchFolder()
  function* interrupted() {
    yield Buffer.from('one')
    otherThread.createFile(join(folder, 'second'), [Buffer.from('two')])
  }
  createFile(join(folder, 'first'), interrupted())
  expect(readdirSync(folder)).toEqual(['first', 'second'])
})
