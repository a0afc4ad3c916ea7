import { basename } from 'node:path'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { sliced } from '../support/slice.ts'
import { claudeCode } from './drivers/claude-code.ts'
import { codex } from './drivers/codex.ts'
import { drivers, quickDrivers } from './drivers/index.ts'
import { type Desk, deskForTest, openDesk } from './harness/desk.ts'
import { FACTS, HARMLESS, routinePrompt, SECRETS, type Stranded, strand, WITHDRAWN } from './harness/stranded.ts'
import { openTerminal } from './harness/terminal.ts'
import { CONTEXT_WINDOW } from './model/dialect.ts'

const CHARACTERS_PER_TOKEN = 4
const TRIPS = sliced({ slice: 3, full: 10 })
const SIZES = sliced({
  // Still several times what a model's window holds.
  slice: [{ size: '3 MB', bytes: 3e6 }],
  full: [
    { size: 'short', bytes: 0 },
    { size: '20 MB', bytes: 20e6 },
  ],
})
const TARGETS = sliced({ slice: quickDrivers, full: drivers })
const NOTE = /This note is from Handshake/g

const namesWhere = (named: Record<string, string>, holds: (words: string) => boolean) =>
  Object.entries(named).flatMap(([name, words]) => (holds(words) ? name : []))

function expectEveryFactAndNoLeak(text: string) {
  expect({
    missing: namesWhere({ ...FACTS, ...HARMLESS }, (words) => !text.includes(words)),
    leaked: namesWhere({ ...SECRETS, ...WITHDRAWN }, (words) => text.includes(words)),
  }).toEqual({ missing: [], leaked: [] })
}

describe.for(SIZES)('a $size session that hit its limit mid-task', ({ bytes }) => {
  let desk: Desk
  let session: Stranded

  beforeAll(async () => {
    desk = await openDesk()
    session = await strand(desk, bytes)
  })
  afterAll(() => desk.close())

  test.for(TARGETS)('gives $name every fact, no leak, and half of its window to work in', async (target) => {
    // The session's own agent would simply resume it, so it gets the session back from another.
    const source = target === claudeCode ? await desk.restore(session.nativeId, codex) : session
    const { nativeId } = await desk.restore(source.nativeId, target)
    const received = await desk.carryOn(target, nativeId)

    expectEveryFactAndNoLeak(received.all)
    const prompts = Array.from({ length: session.routineTurns }, (_, turn) => routinePrompt(turn + 1))
    expect(prompts.filter((prompt) => !received.user.includes(prompt))).toEqual([])
    expect(received.all.length / CHARACTERS_PER_TOKEN).toBeLessThan(CONTEXT_WINDOW / 2)
  })
})

test(`going back and forth ${TRIPS} times neither stacks up notes nor loses a fact`, async () => {
  const desk = await deskForTest()
  let { nativeId } = await strand(desk)
  const sizes: number[] = []

  for (let trip = 1; trip <= TRIPS; trip++) {
    for (const target of [codex, claudeCode]) {
      nativeId = (await desk.restore(nativeId, target)).nativeId
      if (trip !== 1 && trip !== TRIPS) continue

      const prompt = `Take over in ${target.name} on trip ${trip}.`
      const received = await desk.carryOn(target, nativeId, prompt)
      expectEveryFactAndNoLeak(received.all)
      expect(received.all.match(NOTE)).toHaveLength(1)
      expect(received.user).toContain(`Take over in ${codex.name} on trip 1.`)
      if (target === codex) sizes.push(received.all.length)
      await desk.handshake('sync')
    }
  }

  const [first = 0, last = 0] = sizes
  expect(last - first).toBeLessThan(1000)
  expect(JSON.parse(await desk.handshake('handoff', nativeId, '--json')).goal).toContain(FACTS.goal)
})

test.for(TARGETS)('the command that --brief gives starts $name, whose model can read the brief', async (target) => {
  const desk = await deskForTest()
  const command = await desk.briefCommand((await strand(desk)).nativeId, target)
  const [path = ''] = command.join(' ').match(/\/\S+\.md/) ?? []
  // Gemini CLI rewrites the path as a relative one.
  desk.model.script.on(basename(path), { calls: [target.tools.read(path)] }, { say: 'I have read the brief.' })

  const [program = '', ...args] = command
  await openTerminal(desk, [program, ...target.screen.flags, ...args]).shows('I have read the brief.')

  expect(desk.model.refusals).toEqual([])
  const entries = desk.model.prompts.flatMap((prompt) => prompt.entries)
  expectEveryFactAndNoLeak(entries.flatMap(({ kind, text }) => (kind === 'system' ? [] : text)).join('\n'))
})
