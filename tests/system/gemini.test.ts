import { appendFileSync, mkdirSync, readdirSync, readFileSync, rmSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect, test } from 'vitest'
import { claudeTranscript } from '../support/claude-transcript.ts'
import { eventually, sandbox } from '../support/sandbox.ts'
import { put } from '../support/scratch.ts'

const ID = '44e1498c-0000-4000-8000-000000000001'
const [USUAL, SANDBOXED] = ['.gemini', '.cache/.gemini']
const timestamp = new Date().toISOString()
const lines = (...records) => records.map((record) => `${JSON.stringify(record)}\n`).join('')
const header = (sessionId = ID) => lines({ sessionId, projectHash: 'x', startTime: timestamp })
const turn = (words) =>
  lines(
    { id: words, timestamp, type: 'user', content: [{ text: words }] },
    { id: `re ${words}`, timestamp, type: 'gemini', content: 'done', model: 'gemini-x' },
  )

function scene() {
  const box = sandbox()
  box.program('gemini')
  const chats = (store) => join(box.home, store, 'tmp/app/chats')
  function log(store, text, name = 'session-2026-01-01T10-00-44e1498c.jsonl') {
    put(join(dirname(chats(store)), '.project_root'), box.project)
    return put(join(chats(store), name), text)
  }
  const logsIn = (store) => readdirSync(chats(store)).map((name) => readFileSync(join(chats(store), name), 'utf8'))
  return { box, log, logsIn }
}

test("a session in the sandbox's folder is saved as it appears, and is in both folders when it is resumed", async () => {
  const { box, log, logsIn } = scene()
  await box.json(['sync'])
  const path = log(SANDBOXED, header() + turn('one'))
  await eventually(async () => expect(await box.json(['list'])).toMatchObject([{ nativeId: ID, cwd: box.project }]))

  for (const words of ['two', 'three']) {
    appendFileSync(path, turn(words))
    await box.json(['sync'])
    expect(await box.json(['restore', ID, '--agent', 'gemini'])).toMatchObject({ mode: 'resumed' })
    expect(logsIn(USUAL)).toEqual([readFileSync(path, 'utf8')])
  }
  await box.json(['sync'])
  expect((await box.json(['show', ID])).messages).toHaveLength(6)
})

test('a copy is written to both folders once the sandbox has been used, and goes on in either', async () => {
  const { box, logsIn } = scene()
  mkdirSync(join(box.home, SANDBOXED), { recursive: true })
  const source = claudeTranscript(box.home, box.project)
  source.turn('xyzzy', 'done')
  await box.json(['sync'])
  const { nativeId } = await box.json(['restore', source.id, '--agent', 'gemini'])
  expect(logsIn(SANDBOXED)).toEqual(logsIn(USUAL))
  const before = await box.json(['show', nativeId])

  const chats = join(box.home, SANDBOXED, 'tmp/app/chats')
  appendFileSync(join(chats, readdirSync(chats)[0]), turn('more'))
  await box.json(['sync'])
  const after = await box.json(['show', nativeId])
  expect([after.messages.length - before.messages.length, after.session.restoredFrom]).toEqual([
    2,
    before.session.restoredFrom,
  ])
})

test.each([
  ['whole', header(), '{"sess\0\0\n'],
  ['damaged', '{"sess\0\0\n', header()],
])(
  'a session that was forgotten with its header %s stays forgotten, however it comes back',
  async (_, was, becomes) => {
    const { box, log } = scene()
    const path = log(USUAL, was + turn('secret'))
    await box.json(['sync'])
    const [{ id }] = await box.json(['list'])
    await box.json(['forget', id, '--yes'])

    rmSync(path)
    log(USUAL, becomes + turn('secret') + turn('resumed'))
    log(USUAL, header() + turn('secret'), 'session-2026-01-02T10-00-1-44e1498c.jsonl')
    log(SANDBOXED, becomes + turn('secret'))
    log(SANDBOXED, header('helper') + turn('secret task'), `${ID}/helper.jsonl`)
    log(USUAL, header('55e1498c-1') + turn('another'), 'session-2026-01-03T10-00-55e1498c.jsonl')
    await box.json(['daemon', 'stop'])
    await box.json(['sync'])
    expect(await box.json(['list'])).toMatchObject([{ title: 'another' }])
    expect(JSON.stringify(await box.json(['search', 'secret']))).not.toContain('secret')
  },
)
