import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { build } from '@handshake/core/build'
import { expect, onTestFinished, test, vi } from 'vitest'
import { claudeTranscript } from '../../../../../tests/support/claude-transcript.ts'
import { put, scratchFolder } from '../../../../../tests/support/scratch.ts'
import { claudeCode } from '../../system/agents/claude-code/index.ts'
import { openDatabase } from '../../system/store/database.ts'
import { createThread } from '../../system/threads/thread.ts'
import { parseOn } from './parse-thread.ts'
import { type SaveOptions, saveSource } from './save.ts'

const BUNDLE = fileURLToPath(new URL('../../../../../dist/parse.cjs', import.meta.url))

/** Saves a transcript of several runs and a short one, checks them against plain saves, and gives the thread's failures. */
async function failuresOf(bundle: string) {
  const HOME = scratchFolder()
  for (const turns of [12, 1]) {
    const transcript = claudeTranscript(HOME, '/app')
    for (let turn = 0; turn < turns; turn++) transcript.turn(`${turn} ${'word '.repeat(30_000)}`, 'Done')
  }
  async function stored(options: SaveOptions) {
    const db = openDatabase(':memory:')
    await Promise.all(
      [...claudeCode.transcripts.list({ HOME })].map((each) => saveSource(db, claudeCode, each, options)),
    )
    return [
      'SELECT session, reader_state, hex(brotli) FROM chunks ORDER BY session, id',
      'SELECT session, role, live, parts FROM messages ORDER BY session, id',
      'SELECT session, key FROM entries ORDER BY session, key',
      'SELECT session, time, status FROM transitions ORDER BY session, rowid',
      `SELECT count(*) FROM search_index('said: word')`,
      'SELECT session, caught_up, cursor, reader_state, complete FROM sources ORDER BY session',
    ].map((sql) => db.all(sql))
  }
  const onFailure = vi.fn()
  const parser = parseOn(createThread(bundle), onFailure)
  expect(await stored({ parser, runBytes: () => 600_000 })).toEqual(await stored({}))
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
