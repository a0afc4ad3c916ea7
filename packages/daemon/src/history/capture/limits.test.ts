import { closeSync, openSync, readFileSync, statSync, truncateSync, writeFileSync, writeSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { claudeTranscript, wordsOf } from '../../../../../tests/support/claude-transcript.ts'
import { codexWorld, header, said, threadId, user, zstd } from '../../../../../tests/support/codex-rollouts.ts'
import { opencodeDatabase, text } from '../../../../../tests/support/opencode-database.ts'
import { memoryStore } from '../../../../../tests/support/saved.ts'
import { put, scratchFolder } from '../../../../../tests/support/scratch.ts'
import { MAX_DEPTH, MAX_VALUES } from '../../model/json.ts'
import { partsOf } from '../../model/message.ts'
import { claudeCode } from '../../system/agents/claude-code/index.ts'
import { MAX_DOCUMENT_BYTES } from '../../system/agents/gemini/document.ts'
import { gemini } from '../../system/agents/gemini/index.ts'
import { BATCH_BYTES, MAX_LINE_BYTES } from '../../system/agents/jsonl-file.ts'
import { opencode } from '../../system/agents/opencode/index.ts'
import { toLines } from '../../system/agents/records.ts'

const OVERSIZED = [{ kind: '(oversized)', count: 1 }]
const nested = (depth) => `${'['.repeat(depth)}${']'.repeat(depth)}`
/** Adds a hole, which takes neither time nor disk. */
const lengthen = (path, bytes) => truncateSync(path, statSync(path).size + bytes)

describe('in a transcript', () => {
  function start() {
    const HOME = scratchFolder()
    const store = memoryStore()
    const transcript = claudeTranscript(HOME, '/app')
    transcript.prompt('before')
    async function save() {
      const saved = await store.save(claudeCode, claudeCode.transcripts.find({ HOME }, transcript.id))
      return { ...saved, words: wordsOf(saved.messages) }
    }
    return { ...transcript, save }
  }

  test('a line that is too long is passed over and counted', async () => {
    const t = start()
    lengthen(t.path, MAX_LINE_BYTES)
    t.raw('\n')
    t.prompt('after')
    expect(await t.save()).toMatchObject({ words: ['before', 'after'], skipped: OVERSIZED })
  })

  test('a line with too many values is not parsed, unless they are only text', async () => {
    const t = start()
    const commas = `\\"${','.repeat(MAX_VALUES)}`
    t.raw(`{"type":"mode","list":[${'0,'.repeat(MAX_VALUES)}0]}\n`)
    t.prompt(commas)
    const { words, skipped } = await t.save()
    expect([words.length, words[1] === commas, skipped]).toEqual([2, true, OVERSIZED])
  })

  test('a call whose input is nested too deeply loses only that', async () => {
    const t = start()
    for (const depth of [MAX_DEPTH, MAX_DEPTH + 1, 100_000]) {
      const block = `{"type":"tool_use","id":"c","name":"Tool","input":${nested(depth)}}`
      t.raw(`{"type":"assistant","uuid":"${depth}","message":{"content":[${block}]}}\n`)
    }
    const { messages, skipped } = await t.save()
    const inputs = partsOf(messages, 'tool_call').map(({ input }) => JSON.stringify(input))
    expect([inputs, skipped]).toEqual([[nested(MAX_DEPTH), '{}', '{}'], [{ kind: '(nested too deeply)', count: 2 }]])
  })

  test('an endless name stays out of the session list', async () => {
    const t = start()
    t.prompt('after', { gitBranch: 'b'.repeat(4097) })
    expect(await t.save()).toMatchObject({
      words: ['before', 'after'],
      session: { branch: 'main' },
      skipped: OVERSIZED,
    })
  })

  test('a side file that is too large leaves its preview', async () => {
    const t = start()
    const file = put(join(t.path.replace('.jsonl', ''), 'tool-results/big.txt'), '')
    lengthen(file, 64 * 2 ** 20 + 1)
    const preview = `<persisted-output>\nSaved to ${file}\nIt begins`
    t.tool('Bash', { command: 'make' }, preview)
    expect(await t.save()).toMatchObject({ words: ['before', preview], skipped: [{ kind: '(side file)', count: 1 }] })
  })

  describe('a long line that has not ended', () => {
    const opening = `{"type":"user","uuid":"long","message":{"content":"${'x'.repeat(4 * BATCH_BYTES)}`

    test('is searched only where it has grown', async () => {
      const t = start()
      t.raw(opening)
      await t.save()
      // A newline where no sample is taken. A search from the start would find it, and count a damaged line.
      const file = openSync(t.path, 'r+')
      writeSync(file, '\n', 100_000)
      t.raw('more')
      expect(await t.save()).toMatchObject({ words: ['before'], skipped: [] })
      writeSync(file, 'x', 100_000)
      closeSync(file)
      t.raw('"}}\n')
      expect((await t.save()).words[1]).toHaveLength(4 * BATCH_BYTES + 'more'.length)
    })

    test('is forgotten once other records have taken its place', async () => {
      const t = start()
      const { size } = statSync(t.path)
      t.raw(opening)
      await t.save()
      truncateSync(t.path, size)
      t.prompt('after')
      t.raw(`${opening}more`)
      expect((await t.save()).words).toEqual(['before', 'after'])
    })
  })
})

describe('in a compressed rollout', () => {
  const before = toLines([header(threadId(1)), user('before')])
  const after = toLines([user('after')])
  const UNREADABLE = [{ kind: 'handshake_unreadable_compression', count: 1 }]
  const withHeader = (...bytes) => Buffer.concat([zstd().subarray(0, 4), Buffer.from(bytes), zstd(before).subarray(6)])

  test.each([
    [
      'a line that is too long',
      zstd(before, 2 * MAX_LINE_BYTES, Buffer.from('\n'), after),
      ['before', 'after'],
      OVERSIZED,
    ],
    ['a cut', zstd(before, after).subarray(0, -10), ['before'], UNREADABLE],
    ['a window of 256 MB', withHeader(0x00, 0x90), [], UNREADABLE],
    ['a single segment of 256 MB', withHeader(0xa0, 0, 0, 0, 0x10), [], UNREADABLE],
  ])('%s is counted, and not read again', async (_, file, words, expected) => {
    const { pathOf, save, store } = codexWorld()
    put(`${pathOf(threadId(1))}.zst`, file)
    const { messages, skipped } = await save(threadId(1))
    expect([said(messages), skipped]).toEqual([words, expected])
    await save(threadId(1))
    expect(store.db.all('SELECT DISTINCT generation FROM chunks')).toEqual([{ generation: 1 }])
  })
})

describe("in Gemini CLI's older documents", () => {
  const prompt = (id, more = {}) => ({ id, type: 'user', content: id, ...more })
  const call = { id: 'c', name: 'tool', args: '<args>' }
  const messages = [
    prompt('before'),
    { id: 'r', type: 'gemini', content: 'between', toolCalls: [call] },
    prompt('after'),
  ]
  const document = JSON.stringify({ sessionId: 'abcdefgh', messages, summary: 'A title' }, null, 2)

  async function saved(change) {
    const HOME = scratchFolder()
    change(put(join(HOME, '.gemini/tmp/app/chats/session-2025-06-01T10-00-abcdefgh.json'), document))
    const [{ messages, skipped }] = await memoryStore().saveAll(gemini, { HOME })
    return [wordsOf(messages), skipped.map(({ kind }) => kind)]
  }
  const replacing = (from, to) => (path) => writeFileSync(path, readFileSync(path, 'utf8').replace(from, to))

  test.each([
    ['one that is too large', (path) => lengthen(path, MAX_DOCUMENT_BYTES), [], '(oversized)'],
    ['deep input', replacing('"<args>"', nested(100_000)), ['before', 'between', 'after'], '(nested too deeply)'],
    ['a damaged message', replacing('"between"', '"betw'), ['before', 'after'], '(damaged)'],
    ['a cut', replacing(/"after".*/s, ''), ['before', 'between'], '(damaged)'],
  ])('%s is counted, and the rest saved', async (_, change, words, kind) => {
    expect(await saved(change)).toEqual([words, [kind]])
  })
})

describe("in OpenCode's stores", () => {
  test('a row that is nested too deeply costs only itself', async () => {
    const { db, session } = opencodeDatabase()
    const { prompt, save } = session()
    prompt(text('before'), text('deep'), text('after'))
    db.prepare(`UPDATE part SET data = ? WHERE data LIKE '%deep%'`).run(
      `{"type":"text","text":"deep","a":${nested(100_000)}}`,
    )
    const { messages, skipped } = await save()
    expect([wordsOf(messages), skipped]).toEqual([['before', 'after'], [{ kind: 'part', count: 1 }]])
  })

  test('an older JSON file that is too large is not read', async () => {
    const HOME = scratchFolder()
    const file = (name, value) => put(join(HOME, `.local/share/opencode/storage/${name}.json`), JSON.stringify(value))
    file('session/global/ses_1', { id: 'ses_1', time: { created: 1 } })
    file('message/ses_1/msg_1', { role: 'user', time: { created: 2 } })
    file('part/msg_1/prt_1', text('before'))
    lengthen(file('part/msg_1/prt_2', text('large')), MAX_LINE_BYTES)
    const [{ messages, skipped }] = await memoryStore().saveAll(opencode, { HOME })
    expect([wordsOf(messages), skipped]).toEqual([['before'], [{ kind: 'part', count: 1 }]])
  })
})
