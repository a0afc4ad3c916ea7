import { expect, test } from 'vitest'
import { seeded, times } from '../../bench/history/random.ts'
import { inspectStore } from '../support/inspection.ts'
import { ownDaemon } from '../support/own-daemon.ts'
import { sandbox } from '../support/sandbox.ts'
import { AGENTS, saidBy, talkers } from '../support/talkers.ts'

const TURNS = 4

/** For each way of going wrong, how many moments after it fired each copy of a hook arrives. */
const DELAYS = {
  lost: () => [],
  repeated: () => [0, 0, 1],
  'out of order': (random) => [random.between(0, 3)],
}

test.each(Object.keys(DELAYS))('with hooks %s, each turn is saved and checkpointed once', async (fault) => {
  const box = sandbox()
  const daemon = ownDaemon(box)
  const random = seeded(1)
  const crowd = AGENTS.map(talkers(box))
  let [moment, travelling] = [0, []]

  async function fire(event, status) {
    for (const { agent, hooks } of crowd) {
      const hook = { agent, payload: hooks[event], time: Date.now() }
      for (const delay of DELAYS[fault](random)) travelling.unshift({ ...hook, due: moment + delay })
    }
    await deliver(moment++, status)
  }

  async function deliver(until, status) {
    for (const { agent, payload, time, due } of travelling) if (due <= until) await daemon.hook(agent, payload, time)
    travelling = travelling.filter(({ due }) => due > until)
    await daemon.sync()
    expect(inspectStore(box).sessions).toMatchObject(crowd.map(() => ({ status })))
  }

  await daemon.sync()
  for (const turn of times(TURNS, String)) {
    for (const { prompt } of crowd) prompt(`ask ${turn}`)
    await fire('prompt', 'running')
    for (const { reply } of crowd) reply(`answer ${turn}`)
    await fire('response', 'idle')
  }
  await deliver(Number.POSITIVE_INFINITY, 'idle')

  const { sessions } = inspectStore(box)
  expect(saidBy(sessions)).toEqual(saidBy(crowd))
  const undisturbed = times(TURNS, (turn) => [
    { kind: 'prompt', after: turn === 0 ? undefined : `answer ${turn - 1}` },
    { kind: 'response', after: `answer ${turn}` },
  ]).flat()
  expect(sessions).toMatchObject(crowd.map(() => ({ checkpoints: undisturbed })))
})
