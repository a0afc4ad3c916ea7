import { chmodSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import Sqlite from 'better-sqlite3'
import { send } from '../../packages/core/src/send.ts'
import { put } from '../../tests/support/scratch.ts'
import type { Figure } from '../figure.ts'
import { median, timed } from '../measure.ts'
import { createStage, type Stage } from '../stage.ts'
import type { Scenario } from './scenario.ts'

const FLOOR_ROUNDS = 5

/** The longest wait for `/health` during each job, in a home that holds only the 50 MB session. */
export const jobs: Scenario = async ({ history }) => {
  const stage = createStage({ ...history, files: [history.large] })
  const { id } = history.large
  const during = (job: string, ...args: string[]): Promise<Figure> =>
    longestWait(stage, job, () => stage.handshake(args))
  try {
    chmodSync(put(join(stage.bin, 'codex'), '#!/bin/sh\n'), 0o755)
    await stage.run('git', ['init', '--quiet', '--bare', 'remote.git'])
    await stage.handshake(['remote', 'set', './remote.git'])
    await stage.handshake(['sync'])
    const figures = [
      await during('restore', 'restore', id, '--agent', 'codex', '--dir', '.', '--no-launch'),
      await during('export', 'export', id, '--output', 'large.handshake'),
      await during('push', 'push'),
    ]
    edit(stage, 'UPDATE sources SET reader_version = 0')
    figures.push(await during('rebuild', 'sync'), await during('forget', 'forget', id, '--yes'))
    return figures
  } finally {
    await stage.close()
  }
}

function edit(stage: Stage, sql: string): void {
  new Sqlite(stage.home.database).exec(sql).close()
}

/** It fails unless the daemon said that the job was running. */
async function longestWait(stage: Stage, job: string, work: () => Promise<unknown>): Promise<Figure> {
  const { api } = stage.daemon()
  const starts: number[] = []
  while (starts.length < FLOOR_ROUNDS) starts.push(await timed(() => stage.node(['-e', '0'])))
  let [busy, seen, longest] = [true, false, 0]

  async function keepAsking(): Promise<void> {
    while (busy) {
      // Both are timed, so that no hold-up falls between two measurements.
      const waited = await timed(async () => {
        await send(`${api.url}/health`).answer
        seen ||= (await api.get('jobs', {})).some(({ name }) => name === job)
      })
      longest = Math.max(longest, waited)
      await delay(2)
    }
  }

  await Promise.all([work().finally(() => (busy = false)), keepAsking()])
  if (!seen) throw new Error(`No ${job} ran as a job.`)
  const floor = { name: 'node -e 0', value: median(starts) }
  return { name: `longest /health, ${job}`, value: longest, unit: 'ms', floor, target: { times: 2.5 } }
}
