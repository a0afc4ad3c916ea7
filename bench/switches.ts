// The sealed part of the `failover` scenario. It writes its timings to the file that its argument names.
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import { z } from 'zod'
import { type Driver, filesUnder } from '../tests/agents/drivers/driver.ts'
import { quickRing } from '../tests/agents/drivers/index.ts'
import { openStand, type Stand } from '../tests/agents/harness/stand.ts'
import { STORES } from '../tests/support/fixtures.ts'
import { until } from './measure.ts'

const ROUNDS = 7
const PATIENCE = 60_000
/** For a few seconds after a reset, `run` still passes an agent over. */
const RESET_MARGIN = 6000
/** Lets what the last step set off, such as a snapshot, finish. */
const SETTLING = 1500
const LIMIT_RECORD = /usage_limit_(reached|exceeded)/

const Restored = z.object({ command: z.array(z.string()) })

async function round(stand: Stand, source: Driver, target: Driver, task: string) {
  const { home, model, call, onScreen } = stand
  await until(() => [...model.resets.values()].every((reset) => Date.now() > reset + RESET_MARGIN), PATIENCE)

  const earlier = source.sessions(home)
  let [nativeId, transcript, requestedAt] = ['', '', 0]
  const findTranscript = () => {
    nativeId = source.sessions(home).find((id) => !earlier.includes(id)) ?? ''
    const files = filesUnder(join(home, STORES[source.name] ?? ''))
    transcript = files.find((path) => path.endsWith(`${nativeId}.jsonl`)) ?? ''
    return { limitFor: 5000 }
  }
  const answer = () => {
    requestedAt = Date.now()
    return { say: 'Done.' }
  }
  async function untilRequest(): Promise<number> {
    const start = Date.now()
    await until(() => requestedAt > start, PATIENCE)
    await delay(SETTLING)
    return requestedAt - start
  }
  model.script.on(task, { calls: [source.tools.shell('sleep 2')] }, findTranscript, answer, answer)

  const run = ['handshake', 'run', source.name, '--then', target.name, '--yes', '--', task]
  const job = await onScreen(run, async () => {
    await until(() => transcript !== '' && LIMIT_RECORD.test(readFileSync(transcript, 'utf8')), PATIENCE)
    return untilRequest()
  })
  const copy = await call('handshake', 'restore', nativeId, '--agent', target.name, '--continue', '--json')
  const [program = '', ...args] = Restored.parse(JSON.parse(copy)).command
  await delay(SETTLING)
  return { job, floor: await onScreen([program, ...target.screen.flags, ...args], untilRequest) }
}

const stand = await openStand()
try {
  const timings = []
  for (const { source, target } of quickRing) {
    const rounds = []
    while (rounds.length < ROUNDS)
      rounds.push(await round(stand, source, target, `Task ${source.name} ${rounds.length}.`))
    const [job, floor] = [rounds.map(({ job }) => job), rounds.map(({ floor }) => floor)]
    timings.push({ name: `${source.name} to ${target.name}`, job, floor })
  }
  writeFileSync(process.argv[2] ?? '', JSON.stringify(timings))
} finally {
  await stand.close()
}
