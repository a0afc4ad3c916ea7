import { join } from 'node:path'
import { expect, test } from 'vitest'
import { eventually } from '../support/sandbox.ts'
import { put } from '../support/scratch.ts'
import { codex } from './drivers/codex.ts'
import type { Driver } from './drivers/driver.ts'
import { drivers } from './drivers/index.ts'
import { type Desk, deskForTest } from './harness/desk.ts'
import { trustCodexHooks } from './harness/trust.ts'

async function converse(desk: Desk, driver: Driver) {
  desk.model.script.on('Say hello', { say: 'Hello there.' })
  const nativeId = await desk.start(driver, 'Say hello')
  expect(desk.model.refusals).toEqual([])
  return desk.saved(nativeId, 'Hello there.')
}

async function expectHooksToFire(desk: Desk, driver: Driver) {
  expect(await desk.doctor(driver)).toMatchObject({ lastHookAt: null })
  const { id, nativeId } = await converse(desk, driver)
  await eventually(async () => {
    expect(await desk.doctor(driver)).toMatchObject({ lastHookAt: expect.any(String), lastSavedAt: expect.any(String) })
    expect(await desk.list()).toContainEqual(expect.objectContaining({ id, status: 'stopped' }))
  })
  return { id, nativeId }
}

test.for(drivers)('$name runs the installed hooks, and is told of the drift on a resume', async (driver) => {
  const desk = await deskForTest()
  await desk.setUp()
  if (driver === codex) await trustCodexHooks(desk)
  const { id, nativeId } = await expectHooksToFire(desk, driver)
  await eventually(async () => expect(await desk.handshake('log', id, '--json')).toContain('"kind": "response"'))
  await desk.handshake('sync')
  put(join(desk.project, 'made-by-hand.txt'), 'Meanwhile\n')

  expect(await desk.restore(id, driver)).toMatchObject({ mode: 'resumed' })
  expect((await desk.carryOn(driver, nativeId, 'Use tabs')).all).toContain('Added since: made-by-hand.txt')
  // The note must cost neither the agent nor Handshake the prompt that it came with.
  expect((await desk.carryOn(driver, nativeId, 'Finish up')).user).toContain('Use tabs')
  await desk.saved(nativeId, 'Finish up')
  expect(JSON.parse(await desk.handshake('handoff', id, '--json')).instructions).toEqual(['Use tabs', 'Finish up'])
})

test('Codex is saved by the watcher until the user approves the hooks, and then runs them', async () => {
  const desk = await deskForTest()
  await desk.setUp()
  await converse(desk, codex)
  await trustCodexHooks(desk)
  await expectHooksToFire(desk, codex)
})
