import { chmodSync, renameSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'vitest'
import { claudeTranscript } from '../support/claude-transcript.ts'
import { eventually } from '../support/sandbox.ts'
import { put } from '../support/scratch.ts'
import { shows } from './look.ts'
import { setScene } from './scene.ts'
import { claudeSession } from './stories.ts'
import { pageTests } from './visit.ts'

const { test, visit } = pageTests(async () => {
  const scene = setScene()
  rmSync(join(scene.home, '.claude'), { recursive: true })
  chmodSync(put(join(scene.home, 'bin', 'pi'), '#!/bin/sh\n'), 0o755)
  await scene.run('sync')
  return scene
})

const open = (page, path) => page.goto(new URL(`#/session/${path}`, page.url()).href)
const said = (page, text) => page.getByRole('article').getByText(text, { exact: true })
const sync = (scene) => scene.api().post('sync', {})
const speakers = (page) => page.locator('.message > header .agent').allInnerTexts()

test('a deep rewind leaves the screen of every reader, and moves none who reads above it', async () => {
  const [atEnd, above, within] = await Promise.all([visit(), visit(), visit()])
  const { scene } = atEnd
  const session = claudeSession(scene, 'long', 'Rewound', 1000)
  const ends = Array.from({ length: 150 }, (_, n) => session.turn(`question${n}`, `answer${n}`))
  await sync(scene)
  const { messages } = await scene.api().get('messages', { session: session.id })
  await Promise.all([
    open(atEnd.page, `${session.id}?message=last`),
    open(above.page, `${session.id}?message=${messages[120].id}`),
    open(within.page, `${session.id}?message=${messages[260].id}`),
  ])
  await Promise.all([said(atEnd.page, 'answer149').waitFor(), said(within.page, 'question130').waitFor()])
  const place = await said(above.page, 'question60').boundingBox()

  session.prompt('another question', { parentUuid: ends[75] })
  session.reply('another answer')
  await sync(scene)
  for (const { page } of [atEnd, above, within]) {
    await said(page, 'another answer').waitFor()
    expect((await page.locator('.message .markdown').allInnerTexts()).at(-3)).toBe('answer75')
  }
  expect(await said(above.page, 'question60').boundingBox()).toEqual(place)
  for (const { page } of [atEnd, within]) {
    const { y } = await said(page, 'another answer').boundingBox()
    expect(y > 0 && y < page.viewportSize().height, `the new reply is at ${y}`).toBe(true)
  }

  await within.page.reload()
  await shows(within.page.locator('.message[aria-current=true]'), /rewound.*question130/s)
})

test('a message that changes in place is read again alone, and a forgotten session goes', async () => {
  const { page, scene } = await visit()
  const post = (messages) =>
    fetch(`${scene.origin()}/ingest`, {
      method: 'POST',
      headers: { authorization: `Bearer ${scene.token()}`, 'content-type': 'application/json' },
      body: JSON.stringify({ agent: 'tool', session: { id: 'posted', title: 'Posted' }, messages }),
    })
  await post(Array.from({ length: 40 }, (_, n) => ({ id: `${n}`, role: 'user', content: `draft${n}` })))
  const { session } = await scene.api().get('session', { session: 'posted' })
  await open(page, session.id)
  await said(page, 'draft39').waitFor()

  const read = []
  page.on('response', (response) => response.url().includes('/messages?') && read.push(response.json()))
  await post([{ id: '2', role: 'user', content: 'final2' }])
  await said(page, 'final2').waitFor()
  expect((await Promise.all(read)).flatMap(({ messages }) => messages)).toHaveLength(1)
  page.removeAllListeners('response')

  await scene.run('forget', session.id, '--yes')
  await eventually(async () => expect(await page.getByRole('article').count()).toBe(0))
  await shows(page.getByRole('alert'), 'No session matches')
})

test('a turn is listed once with whose changes are whose, and undo and redo show in its conversation', async () => {
  const { page, scene } = await visit()
  const at = (name) => join(scene.project, name)
  const lines = Array.from({ length: 30 }, (_, n) => `line ${n}\n`).join('')
  for (const name of ['old name.txt', 'run.sh']) put(at(name), name === 'run.sh' ? 'true\n' : lines)
  const session = claudeTranscript(scene.home, scene.project)
  async function checkpointed(count) {
    await sync(scene)
    await eventually(async () => expect(await scene.api().get('log', { session: session.id })).toHaveLength(count))
  }
  session.prompt('Look around')
  await checkpointed(1)
  // The list's first page of 20 ends within this turn.
  for (let n = 0; n < 17; n++) await scene.api().post('checkpoint', { session: session.id })
  session.reply('Looked')
  await checkpointed(19)
  put(at('mine.txt'), 'by hand\n')
  session.prompt('Tidy up')
  await checkpointed(20)
  renameSync(at('old name.txt'), at('naïve "name".txt'))
  put(at('naïve "name".txt'), lines.replace('line 15', 'changed'))
  put(at('logo.bin'), '\0\0\0')
  chmodSync(at('run.sh'), 0o755)
  session.reply('Tidied')
  await checkpointed(21)

  await open(page, `${session.id}/checkpoints`)
  const list = page.getByRole('region', { name: 'Checkpoints' })
  await shows(list, /logo\.bin\s+added\s+binary file, 3 B.*old name\.txt → naïve "name"\.txt.*now executable/s)
  const restores = list.getByRole('link', { name: 'Restore from here' })
  expect(await restores.count()).toBe(20)
  await restores.last().scrollIntoViewIfNeeded()
  await shows(list.getByRole('listitem').last(), /After a reply.*Before a prompt.*The first snapshot/s)
  expect(await restores.count()).toBe(21)
  expect(await list.getByRole('heading').allInnerTexts()).toEqual(['Tidy up', 'Look around'])
  expect(await list.locator('ins, del').allInnerTexts()).toEqual(['line 15', 'changed'])
  await shows(list.getByRole('listitem').first(), /3 files changed in this turn.*1 file changed between turns/s)

  await open(page, session.id)
  await said(page, 'Tidied').waitFor()
  await scene.run('undo', '--yes', '--force', '--no-launch')
  await said(page, 'Tidy up').waitFor({ state: 'detached' })
  await eventually(async () => expect(await speakers(page)).toEqual(['You', 'Claude Code', 'Handshake']))
  await scene.run('redo', '--yes', '--force', '--no-launch')
  await said(page, 'Tidied').waitFor()
  expect(await speakers(page)).toEqual(['You', 'Claude Code', 'You', 'Claude Code'])
})

test('a copy says who wrote what and when, beside its sibling, and no more than it knows without its source', async () => {
  const { page, scene } = await visit()
  const source = claudeSession(scene, 'copied', 'Copied twice', 3000)
  source.turn('First question', 'First answer')
  await sync(scene)
  await open(page, source.id)
  const time = () => page.locator('.message time').first().getAttribute('datetime')
  const asked = await time()
  const restore = async (agent) =>
    JSON.parse(await scene.run('restore', source.id, '--agent', agent, '--no-launch', '--json')).nativeId
  const copy = await restore('codex')
  await restore('pi')
  await sync(scene)

  await open(page, copy)
  await eventually(async () => expect(await speakers(page)).toEqual(['You', 'Claude Code', 'Handshake']))
  expect(await time()).toBe(asked)
  const siblings = page.getByRole('list', { name: 'Copies of the Claude Code session' }).locator('> li')
  await eventually(async () => expect(await siblings.locator('.agent').allInnerTexts()).toEqual(['Codex', 'Pi']))
  await page.getByRole('link', { name: 'the latest copy is in Pi' }).waitFor()
  const [listed, logged, shown] = await Promise.all([
    scene.run('list'),
    scene.run('log', copy),
    scene.run('show', copy),
  ])
  expect(listed).toContain('claude-code → pi ')
  expect(logged).toContain('claude-code → codex\n')
  expect(shown).toMatch(/You\nFirst question\s+codex\nFirst answer\s+Handshake\n/)

  await scene.run('forget', source.id, '--yes')
  await eventually(async () => expect(await speakers(page)).toEqual(['You', 'An earlier agent', 'Handshake']))
  expect(await page.locator('.message time').count()).toBe(1)
})
