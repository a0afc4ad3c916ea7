import { mkdirSync, readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { times } from '../../bench/history/random.ts'
import { inspectStore } from '../support/inspection.ts'
import { ownDaemon } from '../support/own-daemon.ts'
import { eventually, sandbox } from '../support/sandbox.ts'
import { put } from '../support/scratch.ts'
import { sliced } from '../support/slice.ts'
import { AGENTS, saidBy, talkers } from '../support/talkers.ts'

const MEGABYTE = 2 ** 20
const TURNS_A_SESSION = 20
/** The daemon watches this many sessions of each agent. */
const WATCHED_SESSIONS = 16
/** Each wave is 500 turns, in 25 new sessions at once. */
const WAVES = sliced({ slice: { warming: 2, measured: 1 }, full: { warming: 5, measured: 15 } })
const TURNS = 500 * (WAVES.warming + WAVES.measured)

test(`${TURNS} turns leave memory, descriptors, watches, timers and child processes flat`, async () => {
  const box = sandbox()
  const daemon = ownDaemon(box, 'gauge.cjs')
  const folder = join(box.home, 'notes')
  mkdirSync(folder)
  // Git would take most of the time, so one session of each wave is in a repository.
  const [inRepository, inFolder] = [talkers(box), talkers({ ...box, project: folder })]
  const everyone = []

  async function converse({ agent, id, prompt, reply, hooks }) {
    for (const turn of times(TURNS_A_SESSION, String)) {
      prompt(`ask ${id} ${turn}`)
      await daemon.hook(agent, hooks.prompt)
      put(join(box.project, 'work.txt'), `${id} ${turn}`)
      reply(`answer ${id} ${turn} ${'and so on '.repeat(20)}`)
      await daemon.hook(agent, hooks.response)
      // Answers once the turn is saved, so that each is a save of its own.
      await daemon.call(`session?session=${id}`)
    }
    await daemon.hook(agent, hooks.end)
  }

  async function waves(count) {
    for (let wave = 0; wave < count; wave++) {
      const crowd = [inRepository('claude-code'), ...times(3, () => AGENTS.map(inFolder)).flat()]
      everyone.push(...crowd)
      await Promise.all(crowd.map(converse))
      await daemon.sync()
    }
  }

  function gauge() {
    const path = join(box.home, 'gauge.json')
    rmSync(path, { force: true })
    daemon.child.kill('SIGUSR2')
    return eventually(() => JSON.parse(readFileSync(path, 'utf8')))
  }

  const earlier = times(WATCHED_SESSIONS, () => AGENTS.map(inFolder)).flat()
  for (const { prompt, reply } of earlier) {
    prompt('ask')
    reply('answer')
  }
  everyone.push(...earlier)
  await daemon.sync()
  await waves(WAVES.warming)
  const warm = await gauge()
  await waves(WAVES.measured)

  expect(warm.watches).toBeGreaterThan(0)
  // Idle connections and the last timers take a moment to go.
  await eventually(async () => {
    const last = await gauge()
    expect(last.retained - warm.retained).toBeLessThan(2 * MEGABYTE)
    expect(last.resident - warm.resident).toBeLessThan(40 * MEGABYTE)
    for (const name of ['descriptors', 'watches', 'timers']) expect(last[name], name).toBeLessThanOrEqual(warm[name])
    expect(last.children).toBe(0)
  })
  const { sessions } = inspectStore(box)
  expect(sessions.flatMap(({ said }) => said)).toHaveLength(2 * (earlier.length + TURNS))
  expect(saidBy(sessions)).toEqual(saidBy(everyone))
})
