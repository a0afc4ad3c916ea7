import { spawn } from 'node:child_process'
import { expect, onTestFinished, test } from 'vitest'
import { checkpointsOfTurn, clockedSandbox, HOUR } from '../support/clocked.ts'
import { inspectStore } from '../support/inspection.ts'
import { endProcess, eventually } from '../support/sandbox.ts'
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

// Its status is not followed meanwhile: to its reader, a message older than the last reply is a revision.
test('OpenCode, which sorts its messages by time, loses none to a clock that is set back', async () => {
  const box = clockedSandbox(['opencode'])
  const daemon = box.start()
  const [talker] = box.crowd
  for (const hours of [0, 2, -1, -2]) {
    box.jump(hours * HOUR)
    talker.prompt(`ask after ${hours}`)
    talker.reply(`answer after ${hours}`)
    await daemon.sync()
  }
  expect(saidBy(inspectStore(box).sessions)).toEqual(saidBy(box.crowd))
})

test.each([
  ['forwards', 24 * HOUR],
  ['backwards', -24 * HOUR],
])('periodic jobs go on after the clock has jumped a day %s', async (_, jump) => {
  const box = clockedSandbox()
  const daemon = box.start()
  const [talker] = box.crowd
  await box.turn(daemon, 'a')
  box.jump(jump)

  const becomes = (status) =>
    eventually(async () => {
      expect(await daemon.call('sessions')).toContainEqual(expect.objectContaining({ nativeId: talker.id, status }))
    }, 60_000)

  // Here only a periodic job notices that an agent has gone. One run may have been due before the jump.
  for (let run = 0; run < 2; run++) {
    const agent = spawn('sleep', ['600'])
    onTestFinished(() => endProcess(agent.pid))
    box.spool(talker, 'prompt', agent.pid)
    await becomes('running')
    await endProcess(agent.pid)
    await becomes('stopped')
  }
})
