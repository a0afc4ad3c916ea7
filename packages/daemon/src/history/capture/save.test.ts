import { readFileSync, renameSync, truncateSync, writeFileSync } from 'node:fs'
import { describe, expect, test } from 'vitest'
import { claudeTranscript, wordsOf } from '../../../../../tests/support/claude-transcript.ts'
import { memoryStore } from '../../../../../tests/support/saved.ts'
import { scratchFolder } from '../../../../../tests/support/scratch.ts'
import { claudeCode } from '../../system/agents/claude-code/index.ts'
import { rawLines } from '../../system/store/chunks.ts'
import { progressOf } from '../../system/store/sources.ts'

function start() {
  const HOME = scratchFolder()
  const { db, save: saveSource } = memoryStore()
  const transcript = claudeTranscript(HOME, '/app')
  const save = () => saveSource(claudeCode, claudeCode.transcripts.find({ HOME }, transcript.id))
  const complete = () => progressOf(db, 'claude-code', transcript.id).complete
  return { ...transcript, db, save, complete, words: async () => wordsOf((await save()).messages) }
}

const record = (text, uuid = text) => JSON.stringify({ type: 'user', uuid, message: { content: text } })

describe('damaged lines', () => {
  test.each([
    ['a cut record before a whole one', `${record('lost').slice(0, 30)}${record('kept')}`, ['kept'], 1],
    ['two records on one line', record('a "}{" b') + record('c\\'), ['a "}{" b', 'c\\'], 0],
    ['a run of NULs', `\0\0\0${record('kept')}`, ['kept'], 0],
    ['NULs inside a record', record('kept', 'id').replace('ke', 'ke\0\0'), ['kept'], 1],
    ['text that is no JSON', 'oops', [], 1],
    ['a raw U+2028 in a string', record('a\u2028b'), ['a\u2028b'], 0],
    ['a byte order mark and CRLF', `\ufeff${record('kept')}\r`, ['kept'], 0],
  ])('%s costs only itself', async (_, line, expected, damaged) => {
    const t = start()
    t.raw(`${line}\n${record('after')}\n`)
    const { messages, skipped } = await t.save()
    expect(wordsOf(messages)).toEqual([...expected, 'after'])
    expect(skipped).toEqual(damaged ? [{ kind: '(damaged)', count: damaged }] : [])
  })

  test('an unterminated last line is waited for, even in the middle of a character', async () => {
    const t = start()
    t.prompt('one')
    const bytes = Buffer.from(record('日本語'))
    t.raw(bytes.subarray(0, -5))
    expect(await t.words()).toEqual(['one'])
    t.raw(bytes.subarray(-5))
    expect(await t.words()).toEqual(['one', '日本語'])
  })
})

describe('a transcript that changes under us', () => {
  test.each([0, 1])('cut to %i turns, it erases nothing and is no longer complete', async (turns) => {
    const t = start()
    t.turn('one', 'a')
    const { length } = readFileSync(t.path)
    t.turn('two', 'b')
    await t.save()
    expect(t.complete()).toBe(true)
    truncateSync(t.path, turns * length)
    expect(await t.words()).toEqual(['one', 'a', 'two', 'b'])
    expect(t.complete()).toBe(false)
  })

  test('swapped for a longer copy, nothing doubles', async () => {
    const t = start()
    t.turn('one', 'a')
    await t.save()
    writeFileSync(`${t.path}.new`, readFileSync(t.path))
    renameSync(`${t.path}.new`, t.path)
    t.turn('two', 'b')
    expect(await t.words()).toEqual(['one', 'a', 'two', 'b'])
    expect(t.complete()).toBe(true)
  })

  test('overwritten in place with something longer, it is read from its start and the earlier save stays', async () => {
    const t = start()
    t.turn('one', 'a')
    await t.save()
    const long = 'x'.repeat(2000)
    writeFileSync(t.path, `${record('new')}\n${record(long, 'long')}\n`)
    const { messages, skipped } = await t.save()
    expect([wordsOf(messages), skipped]).toEqual([['one', 'a', 'new', long], []])
  })
})

test('long content comes back whole, and the raw records byte for byte, across many batches', async () => {
  const t = start()
  const outputs = [300_000, 2_000_000, 10, 400_000].map((length, index) => `${index}😀`.repeat(length / 2))
  t.prompt('p'.repeat(100_000))
  for (const output of outputs) t.tool('Write', { file_path: '/a', content: output }, output)
  const { session, messages } = await t.save()
  expect(wordsOf(messages)).toEqual(['p'.repeat(100_000), ...outputs])
  expect(messages[3].parts[0].input.content).toBe(outputs[1])
  expect(Buffer.concat([...rawLines(t.db, session.id, 1)]).equals(readFileSync(t.path))).toBe(true)
})

test('saving a turn stores that turn alone', async () => {
  const t = start()
  for (let turn = 0; turn < 50; turn++) t.turn(`prompt ${turn}`, 'x'.repeat(20_000))
  await t.save()
  t.turn('last', 'done')
  await t.save()
  expect(t.db.get('SELECT size FROM chunks ORDER BY id DESC').size).toBeLessThan(1000)
})
