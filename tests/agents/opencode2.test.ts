// What only OpenCode 2.x has: an upgrade from 1.x, and a shared server. The other files cover it like any agent.
import { spawnSync } from 'node:child_process'
import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { plantFixture } from '../support/fixtures.ts'
import { eventually } from '../support/sandbox.ts'
import { put, scratchFolder } from '../support/scratch.ts'
import { claudeCode } from './drivers/claude-code.ts'
import { opencode } from './drivers/opencode.ts'
import { opencode2 } from './drivers/opencode2.ts'
import { type Desk, deskForTest } from './harness/desk.ts'
import { TOOLS } from './harness/scenes.ts'
import { openTerminal } from './harness/terminal.ts'

const SERVICE = '.local/state/opencode/service.json'

const count = (text: string, words: string) => text.split(words).length - 1
const json = async (desk: Desk, ...args: string[]) => JSON.parse(await desk.handshake(...args, '--json'))
const hasStatus = (desk: Desk, nativeId: string, status: string, statusReason: string | null = null) =>
  eventually(async () =>
    expect(await desk.list()).toContainEqual(expect.objectContaining({ nativeId, status, statusReason })),
  )

test('an upgrade in place loses and doubles nothing, and a session of both versions is put back', async () => {
  const desk = await deskForTest()
  await desk.setUp()
  const shell = opencode.tools.shell("printf 'old-%s' output")
  desk.model.script.on('Begin here', { calls: [shell] }, { say: 'Begun.' })
  const nativeId = await desk.start(opencode, 'Begin here')
  const { id } = await desk.saved(nativeId, 'Begun.')
  await eventually(async () => expect(await desk.handshake('log', id, '--json')).toContain('"kind": "response"'))
  const before = { checkpoints: await json(desk, 'log', id), messages: (await json(desk, 'show', id)).messages }

  expect(await desk.restore(id, opencode2)).toMatchObject({ mode: 'resumed', nativeId })
  await desk.carryOn(opencode2, nativeId, 'Go further')
  await desk.saved(nativeId, 'Answer')
  const { messages } = await json(desk, 'show', id)
  expect(messages.slice(0, -2)).toEqual(before.messages)
  expect(await json(desk, 'log', id)).toEqual(expect.arrayContaining(before.checkpoints))
  expect(await desk.list()).toMatchObject([{ id }])
  expect(await desk.doctor(opencode2)).toMatchObject({ skipped: [] })

  expect(await desk.run(opencode2, ['session', 'delete', '--standalone', nativeId])).toMatchObject({ code: 0 })
  expect(await desk.restore(id, opencode2)).toMatchObject({ mode: 'put-back', nativeId })
  const { all } = await desk.carryOn(opencode2, nativeId, 'Finish up')
  const turns = ['Begin here', 'old-output', 'Begun.', 'Go further', 'Finish up']
  expect(turns.map((words) => count(all, words))).toEqual(turns.map(() => 1))
  await eventually(async () => expect((await json(desk, 'show', id)).messages).toHaveLength(messages.length + 2))
  expect(existsSync(join(desk.home, SERVICE))).toBe(false)
})

test('a Claude Code session goes on in the shared server, which a restore leaves working, and comes back', async () => {
  const desk = await deskForTest()
  await desk.setUp()
  const settings = join(desk.home, '.config/opencode/opencode.json')
  put(settings, readFileSync(settings, 'utf8').replace('"allow"', '{ "bash": { "*": "allow", "rm *": "ask" } }'))
  desk.model.script.on('Mend the greeting', { say: 'It says Hello now.' })
  const source = await desk.saved(await desk.start(claudeCode, 'Mend the greeting'), 'It says Hello now.')

  const { nativeId, command } = await desk.restore(source.id, opencode2)
  expect(existsSync(join(desk.home, SERVICE))).toBe(false)
  onTestFinished(async () => void (await desk.run(opencode2, ['service', 'stop'])))
  const terminal = openTerminal(desk, command)
  await terminal.shows('It says Hello now.')
  await terminal.shows(opencode2.screen.ready)

  desk.model.script.on('Tidy up', { calls: [opencode2.tools.shell('rm logo.png')] }, { say: 'The logo is gone.' })
  await terminal.enter('Tidy up')
  await terminal.shows('Permission required')
  await hasStatus(desk, nativeId, 'waiting', 'permission')
  const other = plantFixture(desk.home, 'codex', 'tools', { cwd: desk.project })
  await desk.handshake('sync')
  const second = await desk.restore(other.nativeId, opencode2)
  await terminal.press('Enter')
  await terminal.shows('The logo is gone.')
  await hasStatus(desk, nativeId, 'idle')
  const served = { ...opencode2, resume: opencode.resume }
  expect((await desk.carryOn(served, second.nativeId)).assistant).toContain(TOOLS.closing)
  await hasStatus(desk, second.nativeId, 'stopped')
  await hasStatus(desk, nativeId, 'idle')

  const options = ['Red', 'Blue'].map((label) => ({ label, description: label }))
  const question = { questions: [{ question: 'Which colour?', header: 'Colour', options }] }
  desk.model.script.on('Paint it', { calls: [{ name: 'question', input: question }] })
  await terminal.enter('Paint it')
  await terminal.shows('Type your own answer')
  await hasStatus(desk, nativeId, 'waiting', 'question')
  await terminal.press('Escape')
  await hasStatus(desk, nativeId, 'idle')
  await terminal.enter('/undo')
  await eventually(async () => expect(await desk.handshake('show', nativeId)).not.toContain('Paint it'))

  const { all } = await desk.carryOn(claudeCode, (await desk.restore(nativeId, claudeCode)).nativeId)
  for (const words of ['It says Hello now.', 'rm logo.png', 'The logo is gone.']) expect(all).toContain(words)
  expect(all).not.toContain('Paint it')
})

test("a lane has a server of its own, which gets the template's variables and ends with it", async () => {
  const desk = await deskForTest()
  desk.use(opencode2)
  desk.env.TMUX_TMPDIR = scratchFolder()
  onTestFinished(() => void spawnSync('tmux', ['kill-server'], { env: desk.env }))
  await desk.setUp()
  put(join(desk.home, '.handshake/templates/own.toml'), '[template]\ntool = "opencode"\nenv = { COLOUR = "teal" }\n')
  desk.model.script.on('Name the colour', { calls: [opencode2.tools.shell('echo is-$COLOUR')] }, { say: 'Named.' })

  await json(desk, 'new', '-n', 'colour', '--template', 'own', '--prompt', 'Name the colour')
  await eventually(async () => expect(await desk.handshake('show', 'colour')).toContain('Named.'), 60_000)
  expect(await desk.handshake('show', 'colour', '--json')).toContain('is-teal')
  await json(desk, 'kill', 'colour')
  expect((await json(desk, 'show', 'colour')).session).toMatchObject({ status: 'stopped' })
  expect(existsSync(join(desk.home, SERVICE))).toBe(false)
})
