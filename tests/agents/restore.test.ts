import { join } from 'node:path'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { createClient } from '../../packages/cli/src/client.ts'
import { readToken, recordedDaemon } from '../../packages/core/src/daemon-process.ts'
import { locateHome } from '../../packages/core/src/home.ts'
import { isHandshakes } from '../../packages/daemon/src/model/marks.ts'
import { plantFixture } from '../support/fixtures.ts'
import { eventually } from '../support/sandbox.ts'
import { sliced } from '../support/slice.ts'
import { claudeCode } from './drivers/claude-code.ts'
import { codex } from './drivers/codex.ts'
import { agentOf, filesUnder } from './drivers/driver.ts'
import { drivers, ring } from './drivers/index.ts'
import { opencode } from './drivers/opencode.ts'
import { pi } from './drivers/pi.ts'
import { type Desk, deskForTest, openDesk, type Received } from './harness/desk.ts'
import { TOOLS, workWithTools } from './harness/scenes.ts'
import { USUAL_TOKENS } from './model/dialect.ts'

const count = (text: string, words: string) => text.split(words).length - 1

function expectWholeConversation(received: Received, withImage = true) {
  expect(count(received.user, TOOLS.prompt)).toBe(1)
  expect(count(received.assistant, TOOLS.opening)).toBe(1)
  expect(count(received.assistant, TOOLS.closing)).toBe(1)
  for (const words of ['first-%s', TOOLS.editedLine, TOOLS.writtenLine]) expect(received.call).toContain(words)
  for (const words of TOOLS.results) expect(received.result).toContain(words)
  expect(received.image !== '').toBe(withImage)
}

describe.for(drivers)('a session in $name', (source) => {
  const targets = sliced({
    // The other tests go round the ring forwards.
    slice: ring.filter(({ target }) => target === source).map((pair) => pair.source),
    full: drivers.filter((target) => agentOf(target) !== agentOf(source)),
  })
  let desk: Desk
  let id: string
  let nativeId: string

  beforeAll(async () => {
    desk = await openDesk()
    await desk.setUp()
    nativeId = await workWithTools(desk, source)
    id = (await desk.saved(nativeId, TOOLS.closing)).id
  })
  afterAll(() => desk.close())

  test('is listed though nobody saved it', async () => {
    expect(desk.model.refusals).toEqual([])
    await eventually(async () =>
      expect(await desk.list()).toMatchObject([
        {
          agent: agentOf(source),
          nativeId,
          cwd: desk.project,
          branch: 'main',
          model: expect.stringContaining(source.model),
        },
      ]),
    )
  })

  test('has no record that Handshake does not understand', async () => {
    expect(await desk.doctor(source)).toMatchObject({ skipped: [] })
  })

  test('counts the tokens of each of its requests once', async () => {
    const requests = desk.model.prompts.filter(({ offersTools }) => offersTools).length
    const { agents } = JSON.parse(await desk.handshake('usage', '--json'))
    const { tokens } = agents.find(({ agent }) => agent === agentOf(source))
    // Some agents also record the request for a title.
    expect([requests, requests + 1]).toContain(tokens.input / USUAL_TOKENS)
  })

  test('held reasoning and injected context, so their absence after a restore means something', async () => {
    expect(await desk.handshake('show', id, '--json')).toContain(TOOLS.reasoning)
    expect(JSON.stringify(desk.model.prompts)).toContain(TOOLS.injected)
  })

  test('is simply resumed in the same agent while it is intact', async () => {
    const restored = await desk.restore(id, source)
    expect(restored).toMatchObject({ agent: agentOf(source), nativeId, command: expect.arrayContaining([nativeId]) })
    expect(source.sessions(desk.home)).toEqual([nativeId])
  })

  describe('whose transcript is deleted', () => {
    beforeAll(async () => {
      source.deleteTranscript(desk.home, nativeId)
      expect(source.sessions(desk.home)).toEqual([])
      await desk.handshake('sync')
    })

    // At its first start, OpenCode 2.x takes over the copy that was made for 1.x.
    const copies: string[] = []

    test.for(targets)('carries on in $name', async (target) => {
      const restored = await desk.restore(id, target)
      expect(restored).toMatchObject({ agent: agentOf(target), cwd: desk.project })

      const received = await desk.carryOn(target, restored.nativeId)
      expectWholeConversation(received)
      expect(received.all).not.toContain(TOOLS.reasoning)
      expect(received.all).not.toContain(TOOLS.injected)
      expect(target.sessions(desk.home).filter((each) => !copies.includes(each))).toEqual([restored.nativeId])
      copies.push(restored.nativeId)
    })

    test('is put back into the same agent, and survives resume, quit and resume', async () => {
      expect(await desk.restore(id, source)).toMatchObject({ nativeId })
      expectWholeConversation(await desk.carryOn(source, nativeId, 'Add a test'), !source.withholdsToolImages)

      const received = await desk.carryOn(source, nativeId, 'Commit it')
      expectWholeConversation(received, !source.withholdsToolImages)
      expect(received.user).toContain('Add a test')
      await desk.saved(nativeId, 'Commit it')
    })
  })
})

const RELAY = sliced({ slice: [codex, pi], full: drivers.filter((driver) => driver !== claudeCode) })

test(`a session handed through ${RELAY.length} other agents and back keeps what each of them added`, async () => {
  const desk = await deskForTest()
  await desk.setUp()
  let session = await desk.saved(await workWithTools(desk, claudeCode), TOOLS.closing)
  const added: string[] = []

  for (const target of [...RELAY, claudeCode]) {
    const { nativeId } = await desk.restore(session.id, target)
    const prompt = `Take over in ${target.name}.`
    added.push(prompt)
    const received = await desk.carryOn(target, nativeId, prompt)
    expectWholeConversation(received)
    expect(added.map((words) => count(received.user, words))).toEqual(added.map(() => 1))

    const next = await desk.saved(nativeId, prompt)
    expect(next.restoredFrom).toBe(session.id)
    session = next
  }

  const home = locateHome(desk.env)
  const api = createClient(recordedDaemon(home).url, readToken(home))
  async function speakers() {
    const { messages } = await api.get('messages', { session: session.id, view: 'originals' })
    return messages
      .filter(({ role, parts }) => role !== 'system' && parts.some(({ type }) => type === 'text'))
      .map((message) => (isHandshakes(message) ? 'Handshake' : message.role === 'user' ? 'You' : message.agent))
      .filter((name, at, names) => name !== names[at - 1])
  }
  const moves = [...RELAY, claudeCode].flatMap((target) => ['Handshake', 'You', agentOf(target)])
  await eventually(async () => expect(await speakers()).toEqual(['You', agentOf(claudeCode), ...moves]))
})

test('in a directory of over 200 characters, a restore lands in the folder that Claude Code itself uses', async () => {
  const desk = await deskForTest(`${'deep_'.repeat(25)}/${'er.é '.repeat(20)}app`)
  await desk.setUp()
  desk.model.script.on(TOOLS.prompt, { say: TOOLS.closing })
  const { id } = await desk.saved(await desk.start(codex, TOOLS.prompt), TOOLS.closing)
  await desk.restore(id, claudeCode)

  // Resuming by id searches every folder. Only --continue and the picker depend on the folder's name.
  const byFolder = { ...claudeCode, resume: (_: string, prompt: string) => ['-p', '--continue', prompt] }
  expect((await desk.carryOn(byFolder, '')).assistant).toContain(TOOLS.closing)
})

test("a restore leaves no lock behind that would stall OpenCode's next start", async () => {
  const desk = await deskForTest()
  const { nativeId } = plantFixture(desk.home, codex.name, 'usage-limit', { cwd: desk.project })
  await desk.handshake('sync')
  await desk.restore(nativeId, opencode)
  expect(filesUnder(join(desk.home, '.local/state/opencode/locks'))).toEqual([])
})
