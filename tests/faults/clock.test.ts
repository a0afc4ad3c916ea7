import { expect, test } from 'vitest'
import { checkpointsOfTurn, clockedSandbox, HOUR } from '../support/clocked.ts'
import { inspectStore } from '../support/inspection.ts'
import { AGENTS, saidBy } from '../support/talkers.ts'

test.each([
  ['forwards', 24 * HOUR],
  ['backwards', -24 * HOUR],
])('when the clock jumps a day %s and is put right, saving goes on in order', async (_, jump) => {
  const box = clockedSandbox(AGENTS.filter((agent) => agent !== 'opencode'))
  const daemon = box.start()
  await box.turn(daemon, 'a')
  box.jump(jump)
  await box.turn(daemon, 'b')
  box.jump(-jump)
  await box.turn(daemon, 'c')

  const { sessions } = inspectStore(box)
  expect(saidBy(sessions)).toEqual(saidBy(box.crowd))
  const checkpoints = [
    ...checkpointsOfTurn('a', []),
    ...checkpointsOfTurn('b', ['a']),
    ...checkpointsOfTurn('c', ['a', 'b']),
  ]
  expect(sessions).toMatchObject(box.crowd.map(() => ({ checkpoints })))
})
