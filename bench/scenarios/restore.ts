import { chmodSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import { put } from '../../tests/support/scratch.ts'
import { bareParse } from '../floors.ts'
import { median, timed } from '../measure.ts'
import { cachedRepository, type Repository } from '../repositories.ts'
import { createStage, type Stage } from '../stage.ts'
import type { Scenario } from './scenario.ts'

const ROUNDS = 11
const FILES = 2000
const CHANGED = 20
/** Longer than a job's thread lingers, so that each restore finds none, as a user's only one does. */
const QUIET = 3000

/** Codex is a stand-in that exits at once. The scenario `restore-agents` has the real ones. */
export const restore: Scenario = async ({ history }) => {
  const stage = createStage(history)
  try {
    const { large } = history
    await driftedSession(stage, cachedRepository(FILES, 0))
    chmodSync(put(join(stage.bin, 'codex'), '#!/bin/sh\n'), 0o755)
    const command = ['restore', large.id, '--agent', 'codex', '--no-launch']
    const { drift } = await stage.daemon().api.post('restore', {
      session: large.id,
      agent: 'codex',
      dryRun: true,
    })
    if (drift?.changed.length !== CHANGED) throw new Error(`The restore saw ${drift?.changed.length} files drift.`)

    const job: number[] = []
    const floor: number[] = []
    while (job.length < ROUNDS) {
      await delay(QUIET)
      floor.push(await timed(() => bareParse(stage, [large])))
      job.push(await timed(() => stage.handshake(command)))
    }
    return [
      {
        name: 'restore 50 MB, with checkpoint and drift',
        value: median(job),
        unit: 'ms',
        floor: { name: 'parse', value: median(floor) },
        target: { times: 1 },
      },
    ]
  } finally {
    await stage.close()
  }
}

/** Moves the large session into the repository, takes a checkpoint of some edits, and then edits half of those files and as many others. */
async function driftedSession(stage: Stage, { root, edit }: Repository): Promise<void> {
  const { large } = stage.history
  const path = stage.pathOf(large)
  writeFileSync(path, readFileSync(path, 'utf8').replaceAll(large.cwd, root))
  for (let index = 0; index < CHANGED; index++) edit(index, 1)
  await stage.handshake(['sync'])
  await stage.handshake(['checkpoint', large.id])
  for (let index = 0; index < CHANGED; index++) edit(index + CHANGED / 2, 2)
}
