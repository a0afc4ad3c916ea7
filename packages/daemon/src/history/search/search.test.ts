import { copyFileSync } from 'node:fs'
import { describe, expect, test } from 'vitest'
import { claudeTranscript } from '../../../../../tests/support/claude-transcript.ts'
import { memoryStore } from '../../../../../tests/support/saved.ts'
import { scratchFolder } from '../../../../../tests/support/scratch.ts'
import { claudeCode } from '../../system/agents/claude-code/index.ts'
import { markCarried } from '../../system/store/messages.ts'
import { compactIndex, indexSession, unindexSession } from '../../system/store/search-index.ts'
import { updateSession } from '../../system/store/sessions.ts'
import { ingest } from '../capture/ingest.ts'
import { searchHistory } from './search.ts'

function start() {
  const HOME = scratchFolder()
  const { db, saveAll } = memoryStore()
  const hits = (query, options = {}) => searchHistory(db, query, { limit: 20, ...options })
  return {
    db,
    hits,
    snippets: (query, options = {}) => hits(query, options).map(({ snippet }) => snippet),
    transcript: () => claudeTranscript(HOME, '/app'),
    save: () => saveAll(claudeCode, { HOME }),
    post: (id, texts, { agent = 'tool', cwd = '/app', time = Date.now() } = {}) =>
      ingest(db, {
        agent,
        session: { id, working_dir: cwd },
        messages: texts.map((content, id) => ({ id, role: 'user', content, created_at: time })),
      }),
  }
}

const marked = ({ snippet, highlights }) => highlights.map(({ start, end }) => snippet.slice(start, end))

describe('any typed text is a query', () => {
  test.each([
    ['foo-bar', 'use foo-bar here', ['foo-bar']],
    ['src/a.ts', 'open /app/src/a.ts now', ['src/a.ts']],
    ["don't", 'I don’t know', ['don’t']],
    ['"red fox"', 'a fox, a red fox', ['red fox']],
    ['"red fox', 'a fox is red', ['fox', 'red']],
    ['NOT a* OR said:(b^', 'said b or not a', ['said b', 'or', 'not', 'a']],
    ['cafe', 'au CAFÉ 🙂', ['CAFÉ']],
    ['café', 'cafe\u0301 or cafe', ['cafe\u0301', 'cafe']],
    ['ПРИВЕТ', 'привет—мир', ['привет']],
    ['数据', '请修复数据库连接', ['数据']],
    ['エラー api', 'このAPIでエラーが出ます', ['API', 'エラー']],
    ['오류', '오류가 났어요', ['오류']],
    ['हिन्दी', 'यह हिन्दी है', ['हिन्दी']],
    ['failed', '\x1b[31mfailed\x1b[0m', ['failed']],
    ['a\0b\ud800', 'a b', ['a b']],
  ])('%j', async (query, text, highlights) => {
    const t = start()
    await t.post('s', [text, 'unrelated 据数'])
    expect(t.hits(query).map(marked)).toEqual([highlights])
  })

  test.each(['', '"', '*', '-- ()', '🙂', '"fox red"', 'hen'])('%j finds nothing', async (query) => {
    const t = start()
    await t.post('s', ['red fox'])
    expect(t.hits(query)).toEqual([])
  })
})

test('commands, paths, inputs, summaries and both ends of errors are found, but not ordinary output', async () => {
  const t = start()
  const session = t.transcript()
  session.prompt('go')
  session.tool('Bash', { command: 'make alpha' }, `bravo ${'noise '.repeat(5000)} charlie`, true)
  session.tool('Read', { file_path: '/app/delta.ts' }, 'hidden')
  session.tool('WebSearch', { query: 'echo' }, 'hidden')
  session.compact('foxtrot')
  await t.save()
  for (const word of ['alpha', 'bravo', 'charlie', 'delta', 'echo', 'foxtrot']) {
    expect(t.hits(word).map(marked)).toEqual([[word]])
  }
  expect(t.hits('hidden')).toEqual([])
})

test('the middle of a long paste is found and shown', async () => {
  const t = start()
  t.transcript().prompt(`${'hay '.repeat(20_000)}needle ${'hay '.repeat(20_000)}`)
  await t.save()
  expect(t.snippets('needle')).toEqual([expect.stringMatching(/^…(hay ){5,15}needle( hay){20,40}…$/)])
})

test('a secret is redacted before the snippet cuts it in half', async () => {
  const t = start()
  await t.post('s', [`needle sk-${'x'.repeat(500)}-end`])
  expect(t.snippets('needle', { redact: (text) => text.replace(/sk-x+-end/, '[key]') })).toEqual(['needle [key]'])
})

test('a message about the word outranks a newer one that mentions it', async () => {
  const t = start()
  await t.post('s', ['cache the cache', `cache ${'other '.repeat(50)}`, 'a', 'b', 'c'])
  expect(t.snippets('cache')[0]).toBe('cache the cache')
})

test('a word that 20,000 messages hold leaves the ranking to the others, or else to what was said', async () => {
  const t = start()
  const session = t.transcript()
  session.prompt('the the the the the the cache')
  session.prompt('the cache cache and so on and on')
  session.prompt('the end')
  session.tool('Bash', { command: 'echo the' }, 'ok')
  await t.save()
  t.db.run(
    `WITH RECURSIVE ids (id) AS (SELECT 1 UNION ALL SELECT id + 1 FROM ids WHERE id < 20000)
     INSERT INTO search_index (rowid, said, done) SELECT id, 'the hay in a field', '' FROM ids`,
  )
  expect(t.snippets('the cache')).toEqual(['the cache cache and so on and on', 'the the the the the the cache'])
  expect(t.snippets('the')).toEqual([
    'the end',
    'the cache cache and so on and on',
    'the the the the the the cache',
    expect.stringContaining('echo the'),
  ])
})

test('rewound turns surface only when asked for', async () => {
  const t = start()
  const session = t.transcript()
  const parentUuid = session.turn('hello', 'hi')
  session.turn('drop the table', 'dropped')
  session.prompt('keep it', { parentUuid })
  await t.save()
  expect(t.hits('table')).toEqual([])
  expect(t.hits('table', { all: true })).toMatchObject([{ live: false }])
})

test('a revised message is found by its new words only', async () => {
  const t = start()
  await t.post('s', ['draft'])
  await t.post('s', ['final'])
  expect([t.snippets('draft'), t.snippets('final')]).toEqual([[], ['final']])
})

test('carried messages stay out, even when revised, until their session is indexed again', async () => {
  const t = start()
  const { id } = await t.post('copy', ['needle'])
  markCarried(t.db, id)
  await t.post('copy', ['needle again', 'new needle'])
  expect(t.snippets('needle')).toEqual(['new needle'])
  indexSession(t.db, id)
  expect(t.snippets('needle').sort()).toEqual(['needle again', 'new needle'])
})

test('compacting leaves no word of an unindexed session in the index', async () => {
  const t = start()
  const { id } = await t.post('s', ['xylophone'])
  const stored = () => t.db.all(`SELECT id FROM search_index_data WHERE instr(block, CAST('xylophone' AS BLOB))`)
  expect(stored()).toHaveLength(1)
  unindexSession(t.db, id)
  compactIndex(t.db)
  expect(stored()).toEqual([])
})

test("a fork's repeated turns are found once, and the same words in another conversation again", async () => {
  const t = start()
  const [parent, unlinked, linked, other] = [t.transcript(), t.transcript(), t.transcript(), t.transcript()]
  parent.turn('hello', 'needle')
  copyFileSync(parent.path, unlinked.path)
  linked.reply('needle', { forkedFrom: { sessionId: parent.id } })
  other.turn('good day', 'needle')
  expect(await t.save()).toHaveLength(4)
  expect(t.hits('needle')).toHaveLength(2)
})

test('filters and pages reach old matches of a common word', async () => {
  const t = start()
  const old = await t.post('old', ['common old'], { agent: 'elder', cwd: '/old', time: Date.UTC(2024, 0) })
  await t.post('new', Array(2100).fill('common'))
  for (const scope of [{ agent: 'elder' }, { project: old.project }, { sessions: [old.id] }, { offset: 2100 }]) {
    expect(t.snippets('common', scope)).toEqual(['common old'])
  }
  const pages = [1980, 2000].flatMap((offset) => t.hits('common', { offset }))
  expect(new Set(pages.map(({ messageId }) => messageId)).size).toBe(40)
})

test('a filter holds when it covers very many messages', async () => {
  const t = start()
  updateSession(t.db, { ...(await t.post('big', ['needle big'], { agent: 'big' })), messageCount: 1e6 })
  await t.post('other', ['needle other'])
  expect(t.snippets('needle', { agent: 'big' })).toEqual(['needle big'])
})

test("a session's scope takes in its subagents, and theirs", async () => {
  const t = start()
  const { id } = await t.post('parent', ['go'])
  updateSession(t.db, { ...(await t.post('child', ['on'])), parentNativeId: 'parent' })
  updateSession(t.db, { ...(await t.post('grandchild', ['needle deep'])), parentNativeId: 'child' })
  await t.post('other', ['needle other'])
  expect(t.snippets('needle', { sessions: [id] })).toEqual(['needle deep'])
})
