// The sealed part of the `restore-agents` scenario. It writes its timings to the file that its argument names.
import { execFile } from 'node:child_process'
import { rmSync, writeFileSync } from 'node:fs'
import { setTimeout as delay } from 'node:timers/promises'
import { fileURLToPath } from 'node:url'
import { promisify } from 'node:util'
import { z } from 'zod'
import { claudeCode } from '../tests/agents/drivers/claude-code.ts'
import { codex } from '../tests/agents/drivers/codex.ts'
import { agentOf, type Driver } from '../tests/agents/drivers/driver.ts'
import { drivers } from '../tests/agents/drivers/index.ts'
import { openWorkbench } from '../tests/agents/harness/workbench.ts'
import { timed } from './measure.ts'

const HANDSHAKE = fileURLToPath(new URL('../bin/handshake.js', import.meta.url))
const ROUNDS = 3
/** For the daemon to come to rest after the last restore. Timing the floor takes up some of it. */
const QUIET = 2200

const Restored = z.object({ mode: z.literal('native') })

const bench = await openWorkbench()
const { home, project, env, model } = bench
delete env.NODE_OPTIONS
const handshake = async (...args: string[]): Promise<string> =>
  (await promisify(execFile)(process.execPath, [HANDSHAKE, ...args], { cwd: project, env })).stdout

/** From the start of a headless run to its first request. */
async function startUp(driver: Driver, task: string): Promise<number> {
  let requestedAt: number | undefined
  model.script.on(task, () => {
    requestedAt = performance.now()
    return { say: 'Done.' }
  })
  const start = performance.now()
  const { output } = await bench.run(driver, driver.start(task))
  if (requestedAt === undefined) throw new Error(`${driver.name} asked the model nothing:\n${output}`)
  return requestedAt - start
}

function oneTurn(source: Driver): Promise<string> {
  const task = `Greet from ${source.name}.`
  model.script.on(task, { say: 'Hello.' })
  return bench.start(source, task)
}

try {
  const [ofClaudeCode, ofCodex] = [await oneTurn(claudeCode), await oneTurn(codex)]
  await handshake('sync')
  const timings = []
  for (const target of drivers) {
    const session = target === claudeCode ? ofCodex : ofClaudeCode
    const restore = async () =>
      Restored.parse(JSON.parse(await handshake('restore', session, '--agent', agentOf(target), '--json')))
    const job: number[] = []
    const floor: number[] = []
    while (job.length < ROUNDS) {
      const [time] = await Promise.all([startUp(target, `Task ${target.name} ${job.length}.`), delay(QUIET)])
      floor.push(time)
      job.push(await timed(restore))
    }
    timings.push({ name: target.name, job, floor })
  }
  writeFileSync(process.argv[2] ?? '', JSON.stringify(timings))
} finally {
  model.close()
  await handshake('daemon', 'stop')
  rmSync(home, { recursive: true, force: true, maxRetries: 5 })
}
