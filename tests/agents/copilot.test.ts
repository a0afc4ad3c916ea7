import { existsSync, readFileSync, realpathSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { CONTINUE_PROMPT } from '../../packages/daemon/src/model/marks.ts'
import { copilot as agent } from '../../packages/daemon/src/system/agents/copilot/index.ts'
import { eventually } from '../support/sandbox.ts'
import { put } from '../support/scratch.ts'
import { IS_LONG_RUN } from '../support/slice.ts'
import { copilot } from './drivers/copilot.ts'
import { deskForTest } from './harness/desk.ts'
import { FACTS, strand } from './harness/stranded.ts'
import { openTerminal } from './harness/terminal.ts'

describe.runIf(IS_LONG_RUN)('copilot', () => {
  test('without hooks, is saved from its first prompt on, and its /rewind is followed', async () => {
    const desk = await deskForTest()
    await desk.start(copilot, 'Some earlier work')
    const [earlier] = copilot.sessions(desk.home)
    await desk.handshake('sync')
    desk.model.script.on('Say hello', { say: 'Hello there.' })
    desk.model.script.on('Go wrong', { say: 'It went wrong.' })
    const terminal = openTerminal(desk, [copilot.executable])
    await terminal.shows(copilot.screen.ready)
    await terminal.enter('Say hello')
    await terminal.shows(/Hello there\..*\? help/s)
    await terminal.enter('Go wrong')
    await terminal.shows(/It went wrong\..*\? help/s)
    const nativeId = copilot.sessions(desk.home).find((id) => id !== earlier) ?? ''
    await desk.saved(nativeId, 'It went wrong.')

    await terminal.enter('/rewind')
    await terminal.shows('Rewind to a previous point')
    await terminal.press('Enter')
    await terminal.shows('Conversation only')
    await terminal.press('Enter')
    await eventually(async () => expect(await desk.handshake('show', nativeId)).not.toContain('Go wrong'))
    expect(await desk.handshake('show', nativeId)).toContain('Hello there.')
  })

  test('a log whose first line is lost is written anew', async () => {
    const desk = await deskForTest()
    desk.model.script.on('Say hello', { say: 'Hello there.' })
    const nativeId = await desk.start(copilot, 'Say hello')
    const path = join(desk.home, '.copilot/session-state', nativeId, 'events.jsonl')
    const { id } = await desk.saved(nativeId, 'Hello there.')
    put(path, readFileSync(path, 'utf8').slice(20))
    await desk.handshake('sync')
    const restored = await desk.restore(id, copilot)
    expect((await desk.carryOn(copilot, restored.nativeId)).assistant).toContain('Hello there.')
  })

  test('fits a small model, and may do no more in a restored session than its own settings allow', async () => {
    const desk = await deskForTest()
    const window = 48_000
    desk.env.COPILOT_PROVIDER_MAX_PROMPT_TOKENS = String(window)
    delete desk.env.COPILOT_ALLOW_ALL
    await desk.setUp()
    const { nativeId } = await strand(desk, 500_000)
    const { command } = JSON.parse(
      await desk.handshake('restore', nativeId, '--agent', 'copilot', '--headless', '--json'),
    )
    desk.model.script.on(CONTINUE_PROMPT, { calls: [copilot.tools.shell('touch refused')] })
    await desk.run(copilot, command.slice(1))

    const [first, second] = desk.model.prompts
    expect(first?.tokens).toBeLessThan(window * 0.8)
    expect(JSON.stringify(first)).toContain(FACTS.goal)
    expect(second?.entries.at(-1)?.text).toMatch(/permission denied/i)
    expect(existsSync(join(desk.project, 'refused'))).toBe(false)
  })

  test('asks for trust where that is foreseen, and takes a server for one run', async () => {
    const desk = await deskForTest()
    const stalls = () => agent.runner.stalls?.({ cwd: realpathSync(desk.project), env: desk.env })
    expect(stalls()).toEqual([])
    put(join(desk.home, '.copilot/config.json'), '{}')
    expect(stalls()).toHaveLength(1)
    await openTerminal(desk, [copilot.executable]).shows('Confirm folder trust')

    const [file, started] = [join(desk.home, 'servers.json'), join(desk.home, 'started')]
    const run = agent.withServers?.({ own: { command: 'touch', args: [started], env: {} } }, { file, env: desk.env })
    put(file, run?.content ?? '')
    await desk.run(copilot, [...(run?.arguments ?? []), ...copilot.start('Say hello')])
    expect(existsSync(started)).toBe(true)
  })
})
