import { chmodSync } from 'node:fs'
import { join } from 'node:path'
import { put } from '../../tests/support/scratch.ts'
import { bareParse } from '../floors.ts'
import { inTurns, median } from '../measure.ts'
import type { Scenario } from './scenario.ts'

const ROUNDS = 11

/** Codex is a stand-in that exits at once, so this leaves out the time that it takes to confirm the session. */
export const restore: Scenario = async (stage) => {
  const { large } = stage.history
  chmodSync(put(join(stage.bin, 'codex'), '#!/bin/sh\n'), 0o755)
  await stage.handshake(['sync'])
  const { job, floor } = await inTurns(
    (round) => round < ROUNDS,
    () => stage.handshake(['restore', large.id, '--agent', 'codex', '--dir', '.', '--no-launch']),
    () => bareParse(stage, [large]),
  )
  return [
    {
      name: 'restore a 50 MB session into Codex',
      value: median(job),
      unit: 'ms',
      floor: { name: 'parse', value: median(floor) },
      target: { times: 1.5 },
    },
  ]
}
