import { existsSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { eventually } from '../support/sandbox.ts'
import { sliced } from '../support/slice.ts'
import { gemini } from './drivers/gemini.ts'
import { quickRing, ring } from './drivers/index.ts'
import { deskForTest } from './harness/desk.ts'
import { hitUsageLimit, LIMIT } from './harness/scenes.ts'
import { openTerminal } from './harness/terminal.ts'

const LIMIT_NOTICES = /limit has been reached|hit your (\w+ )?limit|quota has been|API Error/
const PAIRS = sliced({ slice: quickRing, full: ring })

describe.for(PAIRS)('from $source.name, into $target.name and into itself', ({ source, target }) => {
  test('a session that hit a usage limit is marked as an error where that shows, and carries on without the notice', async () => {
    const desk = await deskForTest()
    await desk.setUp()
    const nativeId = await hitUsageLimit(desk, source)
    const { id } = await eventually(async () => {
      const session = await desk.saved(nativeId, LIMIT.result)
      expect(session).toMatchObject(
        source.forgetsHeadlessErrors ? { status: 'stopped' } : { status: 'error', statusReason: 'usage limit' },
      )
      return session
    })
    source.deleteTranscript(desk.home, nativeId)

    for (const agent of [target, source]) {
      const received = await desk.carryOn(agent, (await desk.restore(id, agent)).nativeId)
      expect(received.user).toContain(LIMIT.prompt)
      expect(received.assistant).toContain(LIMIT.opening)
      expect(received.result).toContain(LIMIT.result)
      expect(received.all).not.toMatch(LIMIT_NOTICES)
    }
  })

  test('a session killed in the middle of a tool call carries on', async () => {
    const desk = await deskForTest()
    await desk.setUp()
    const [prompt, marker] = ['Run the slow build', join(desk.project, 'building')]
    const command = 'touch building; while test -e building; do sleep 1; done'
    desk.model.script.on(prompt, { say: 'Building now.', calls: [source.tools.shell(command)] })

    const kill = new AbortController()
    const run = desk.start(source, prompt, kill.signal)
    try {
      await eventually(() => expect(existsSync(marker)).toBe(true), 90_000)
      for (const text of [command, 'Building now.']) await desk.saved(source.sessions(desk.home).join(), text)
    } finally {
      kill.abort()
      rmSync(marker, { force: true })
    }
    const nativeId = await run
    source.deleteTranscript(desk.home, nativeId)

    for (const agent of [target, source]) {
      const received = await desk.carryOn(agent, (await desk.restore(nativeId, agent)).nativeId)
      expect(received.user).toContain(prompt)
      expect(received.assistant).toContain('Building now.')
      expect(received.call).toContain(command)
      expect(received.result).toMatch(/interrupted|aborted|No result provided/i)
    }
  })
})

test("a usage limit on Gemini CLI's screen marks the session as an error", async () => {
  const desk = await deskForTest()
  await desk.setUp()
  desk.model.script.on(LIMIT.prompt, 'usage-limit')
  const terminal = openTerminal(desk, [gemini.executable, '--prompt-interactive', LIMIT.prompt])
  await terminal.shows(/\d\. Stop/)
  await terminal.pressUntil(/● \d\. Stop/, 'Up')
  await terminal.press('Enter')
  await eventually(async () =>
    expect(await desk.list(), await terminal.shows(gemini.screen.ready)).toMatchObject([
      { status: 'error', statusReason: 'usage limit' },
    ]),
  )
})
