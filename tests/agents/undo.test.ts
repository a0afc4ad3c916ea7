import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { eventually } from '../support/sandbox.ts'
import { put } from '../support/scratch.ts'
import { sliced } from '../support/slice.ts'
import { claudeCode } from './drivers/claude-code.ts'
import { codex } from './drivers/codex.ts'
import { drivers } from './drivers/index.ts'
import { deskForTest, receivedIn } from './harness/desk.ts'
import { openTerminal } from './harness/terminal.ts'
import { trustCodexHooks } from './harness/trust.ts'

test.for(sliced({ slice: [claudeCode], full: drivers }))(
  '$name, left open, hears of an undo with its next prompt, and takes the shorter copy',
  async (driver) => {
    const desk = await deskForTest()
    await desk.setUp()
    if (driver === codex) await trustCodexHooks(desk)
    desk.use(driver)
    const terminal = openTerminal(desk, [driver.executable, ...driver.screen.flags])
    await terminal.shows(driver.screen.ready)
    async function ask(prompt: string, reply: string) {
      await terminal.enter(prompt)
      await terminal.shows(reply)
      await eventually(async () => {
        const [latest] = JSON.parse(await desk.handshake('log', '--json'))
        expect([latest, ...(await desk.list())]).toContainEqual(expect.objectContaining({ status: 'idle' }))
        expect(latest).toMatchObject({ kind: 'response', prompt })
      })
      return receivedIn(desk.model.prompts.findLast(({ offersTools }) => offersTools))
    }
    desk.model.script.on('Say hello', { say: 'Hello there.' })
    desk.model.script.on('Make the file', { say: 'It is made.' })
    desk.model.script.on('Look again', { say: 'I have looked.' })
    await ask('Say hello', 'Hello there.')
    await ask('Make the file', 'It is made.')
    // Not by a tool, for which some agents would ask on the screen.
    const made = put(join(desk.project, 'made.txt'), '')

    const { nativeId } = JSON.parse(await desk.handshake('undo', '--yes', '--json'))
    expect(existsSync(made)).toBe(false)
    const { all } = await ask('Look again', 'I have looked.')
    expect(all).toMatch(/\[Handshake\] The user ran `handshake undo`.*made\.txt/s)
    await terminal.close()

    const copy = await desk.carryOn(driver, nativeId)
    expect(copy.assistant).toContain('Hello there.')
    expect(copy.all).not.toMatch(/Make the file|made\.txt/)
  },
)
