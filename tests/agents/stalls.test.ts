import { renameSync } from 'node:fs'
import { setTimeout as delay } from 'node:timers/promises'
import { expect, test } from 'vitest'
import { alterDatabase } from '../support/format-changes.ts'
import { HANDSHAKE, runProgram } from '../support/sandbox.ts'
import { sliced } from '../support/slice.ts'
import { claudeCode } from './drivers/claude-code.ts'
import { codex } from './drivers/codex.ts'
import { agentOf, type Driver, filesUnder } from './drivers/driver.ts'
import { drivers, quickDrivers } from './drivers/index.ts'
import { opencode2 } from './drivers/opencode2.ts'
import { type Desk, deskForTest } from './harness/desk.ts'
import { trustCodexHooks } from './harness/trust.ts'

const TURN_GRACE = 5000
const MESSAGE_TABLES = { opencode: 'message', kilo: 'message', opencode2: 'session_message' }
// The slice has both kinds of store: files and a database.
const RENAMED = sliced({ slice: [...quickDrivers, opencode2], full: drivers })

const run = ({ project, env }: Desk, ...args: string[]) =>
  runProgram(process.execPath, [HANDSHAKE, ...args], { cwd: project, env })

/** Holds a conversation, and gives the way to add a suffix to the name of its file or table, or to take it off. */
async function converse(desk: Desk, driver: Driver) {
  desk.model.script.on('Say hello', { say: 'Hello there.' })
  const nativeId = await desk.start(driver, 'Say hello')
  const table = MESSAGE_TABLES[driver.name]
  if (table) {
    await desk.carryOn(driver, nativeId)
    return (from: string, to: string) =>
      alterDatabase(desk.home, agentOf(driver), () => `ALTER TABLE ${table}${from} RENAME TO ${table}${to}`)
  }
  const [path] = filesUnder(desk.home).filter((file) => file.endsWith('.jsonl') && file.includes(nativeId.slice(0, 8)))
  return (from: string, to: string) => renameSync(path + from, path + to)
}

test.for(RENAMED)('$name is reported with its version while its session lies under a new name', async (driver) => {
  const desk = await deskForTest()
  const rename = await converse(desk, driver)
  rename('', '_v9')
  const { agents } = JSON.parse((await run(desk, 'doctor', '--json')).stdout)
  expect(agents.filter(({ stall }) => stall)).toMatchObject([
    { ok: false, stall: { cause: 'store' }, installedVersion: expect.stringMatching(/^\d+\.\d+\.\d+/) },
  ])
  rename('_v9', '')
  expect(await run(desk, 'sync')).toEqual({ code: 0, stdout: expect.stringMatching(/^1 session saved/), stderr: '' })
})

test('runs that keep no transcript raise no alarm, though their hooks fire', async () => {
  const desk = await deskForTest()
  await desk.setUp()
  await trustCodexHooks(desk)
  const oneOffs = [
    { driver: claudeCode, option: '--no-session-persistence' },
    { driver: codex, option: '--ephemeral' },
  ]
  for (const { driver, option } of [...oneOffs, ...oneOffs, ...oneOffs]) {
    desk.model.script.on('Say hello', { say: 'Hello there.' })
    expect(await desk.run(driver, [...driver.start('Say hello'), option])).toMatchObject({ code: 0 })
  }
  await delay(TURN_GRACE)
  for (const { driver } of oneOffs)
    expect(await desk.doctor(driver)).toMatchObject({ lastHookAt: expect.any(String), sessions: 0, stall: null })
})
