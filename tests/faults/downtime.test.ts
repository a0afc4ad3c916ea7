import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { times } from '../../bench/history/random.ts'
import { locateHome } from '../../packages/core/src/home.ts'
import { checkpointsOfTurn, clockedSandbox, HOUR } from '../support/clocked.ts'
import { inspectStore } from '../support/inspection.ts'
import { put } from '../support/scratch.ts'
import { AGENTS, saidBy } from '../support/talkers.ts'

test("a daemon that was down for a day catches up, and gives no old response today's files", async () => {
  const box = clockedSandbox()
  const before = box.start()
  await box.turn(before, 'a')
  await before.end()

  // More hooks than the spool keeps.
  const newcomers = AGENTS.map(box.begin)
  const everyone = [...box.crowd, ...newcomers]
  for (const hour of times(23, String)) {
    box.jump(HOUR)
    for (const talker of everyone) {
      talker.prompt(`ask at ${hour}`)
      box.spool(talker, 'prompt')
      talker.reply(`answer at ${hour}`)
      box.spool(talker, 'response')
    }
  }
  box.jump(HOUR)
  put(join(box.project, 'b'), "today's work")

  const daemon = box.start()
  await daemon.sync()
  const missed = inspectStore(box).sessions
  expect(saidBy(missed)).toEqual(saidBy(everyone))
  expect(readdirSync(locateHome(box.env).spool)).toEqual([])
  expect(await daemon.call('status')).toEqual([])

  await box.turn(daemon, 'c')
  for (const { nativeId, checkpoints } of inspectStore(box).sessions) {
    const isNewcomer = newcomers.some(({ id }) => id === nativeId)
    expect(checkpoints).toMatchObject(
      isNewcomer ? [] : [...checkpointsOfTurn('a', []), ...checkpointsOfTurn('c', ['a', 'b'])],
    )
  }
})

test('what only a spooled hook knows is not lost', async () => {
  const box = clockedSandbox()
  const before = box.start()
  await box.turn(before, 'a')
  await before.end()
  for (const talker of box.crowd) box.spool(talker, 'end')

  await box.start().sync()
  expect(inspectStore(box).sessions).toMatchObject(box.crowd.map(() => ({ status: 'stopped' })))
})
