import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { gunzipSync } from 'node:zlib'
import { expect, test } from 'vitest'
import { locateHome } from '../../packages/core/src/home.ts'
import { openDatabase } from '../../packages/daemon/src/system/store/database.ts'
import { isSound } from '../../packages/daemon/src/system/store/soundness.ts'
import { claudeTranscript, wordsOf } from '../support/claude-transcript.ts'
import { noise, overwrite } from '../support/damage.ts'
import { FIXTURES } from '../support/fixtures.ts'
import { sandbox } from '../support/sandbox.ts'
import { put } from '../support/scratch.ts'

const [LOGIN, SKETCH, FORGOTTEN] = ['1', '2', '3'].map((digit) =>
  'xxxxxxxx-xxxx-4xxx-8xxx-xxxxxxxxxxxx'.replaceAll('x', digit),
)

// The fixtures are never made again: every later version must open them as they are.
function homeWith(format: number) {
  const box = sandbox()
  put(locateHome(box.env).database, gunzipSync(readFileSync(join(FIXTURES, `sessions-v${format}.db.gz`))))
  return box
}

async function expectFormat11(box) {
  const said = ['Fix login', 'ok\n'.repeat(1000), 'Rewound', 'Fixed']
  const { session, messages } = await box.json(['show', LOGIN, '--all'])
  expect(wordsOf(messages)).toEqual(said)
  expect(await box.json(['search', '"fixed"'])).toMatchObject([{ sessionId: session.id, role: 'assistant' }])
  expect(await box.json(['handoff', LOGIN])).toMatchObject({
    summary: 'Login works',
    decisions: ['Use JWT'],
    lastReply: 'Fixed',
    journal: [{ text: 'Reviewed' }],
    context: { open_todos: ['Refresh tokens'] },
  })
  await box.json(['rewind', '60f5d9dc', '--dir', '.', '--yes'])
  expect(readFileSync(join(box.project, 'draft.txt'), 'utf8')).toBe('unsaved work\n')
}

/** It holds all of the older one, and an image, a topic handoff, an imported session and a forgotten one. */
async function expectFormat14(box) {
  claudeTranscript(box.home, box.project, { id: FORGOTTEN }).turn('Private', 'Quite')
  await box.json(['sync'])
  const titles = (await box.json(['list'])).map(({ title }) => title)
  expect(titles.sort()).toEqual(['Fix login', 'Match this sketch', 'Rename the widget'])
  const [prompt] = (await box.json(['show', SKETCH])).messages
  expect(prompt.parts[1].data).toBe(`iVBORw0KGgoA${'A'.repeat(40_000)}`)
  expect((await box.json(['show', 'Rename the widget'])).messages).toHaveLength(4)
  expect(JSON.stringify(await box.json(['handoff-ls']))).toContain('"topic":"sketch"')
  await expectFormat11(box)
}

test('a database of format 11 opens whole', () => expectFormat11(homeWith(11)))

test('a database of format 14 opens whole, and is found sound', async () => {
  const box = homeWith(14)
  await expectFormat14(box)
  expect(isSound(openDatabase(locateHome(box.env).database))).toBe(true)
})

test('a database of format 14 with a wrecked header is recovered whole', async () => {
  const box = homeWith(14)
  const { database, damaged } = locateHome(box.env)
  overwrite(database, 0, noise('header', 100))
  await expectFormat14(box)
  expect(existsSync(damaged)).toBe(true)
})
