import { describe, expect, test } from 'vitest'
import { plantFixture } from '../support/fixtures.ts'
import { sliced } from '../support/slice.ts'
import { claudeCode } from './drivers/claude-code.ts'
import { codex } from './drivers/codex.ts'
import type { Driver } from './drivers/driver.ts'
import { drivers, quickDrivers } from './drivers/index.ts'
import { deskForTest } from './harness/desk.ts'
import { TOOLS } from './harness/scenes.ts'
import { openTerminal } from './harness/terminal.ts'

async function restoreInto(target: Driver) {
  const desk = await deskForTest()
  // Codex's picker misses a new file once its index has any session for the directory.
  await desk.start(target, 'Some earlier work')
  const source = target === claudeCode ? codex : claudeCode
  const { nativeId } = plantFixture(desk.home, source.name, 'tools', { cwd: desk.project })
  await desk.handshake('sync')
  return { desk, restored: await desk.restore(nativeId, target) }
}

describe.for(sliced({ slice: quickDrivers, full: drivers }))('on the screen of $name', (target) => {
  const { flags, ready, picker, unfold } = target.screen

  test('a restored session is in the picker, shows its calls, and takes the next prompt', async () => {
    const { desk, restored } = await restoreInto(target)

    const browsing = openTerminal(desk, [target.executable, ...flags])
    await browsing.shows(ready)
    await browsing.typeCommand(picker)
    await browsing.press('Enter')
    await browsing.shows(TOOLS.prompt)

    const terminal = openTerminal(desk, [...restored.command, ...flags])
    await terminal.shows(TOOLS.closing)
    await terminal.shows(ready)
    desk.model.script.on('Thank you', { say: 'You are welcome.' })
    await terminal.enter('Thank you')
    await terminal.shows('You are welcome.')
    expect(desk.model.refusals).toEqual([])
    expect(desk.model.prompts.findLast(({ offersTools }) => offersTools)?.model).toBe(target.model)

    // The first key toggles the view. The others go to its top.
    await terminal.press(...unfold.slice(0, 1))
    for (const words of [TOOLS.prompt, 'first-%s', 'first-output', TOOLS.editedLine, 'CHANGES.md'])
      await terminal.pressUntil(words, ...unfold.slice(1))
  })
})
