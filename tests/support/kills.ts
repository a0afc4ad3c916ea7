import { rmSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'vitest'
import { seeded } from '../../bench/history/random.ts'
import { inspectStore, type Stored } from './inspection.ts'
import { type OwnDaemon, ownDaemon } from './own-daemon.ts'
import type { Sandbox } from './sandbox.ts'
import { put } from './scratch.ts'

const SPARE_KILLS = 100

/** How the long suite's 1,000 kills are shared out. */
export const LONG_KILLS = {
  import: 150,
  migration: 100,
  save: 100,
  rewind: 200,
  restore: { codex: 60, gemini: 60, pi: 60, opencode: 70, hermes: 70, worktree: 70, putBack: 60 },
}

/** The fewest kills that a job must survive, and the fewest of them that must have left it halfway. */
export interface Quota {
  kills: number
  halfway: number
}

export interface Ordeal {
  /** Sets the scene for one round. It may end the daemon, and then the next one's start is part of the job. */
  prepare(daemon: OwnDaemon): Promise<unknown>
  job(daemon: OwnDaemon): Promise<unknown>
  /** Looks at what a kill has left, and tells whether that shows the job begun and unfinished. */
  isHalfway(left: Stored): boolean
  /** Checks the outcome: first of an undisturbed job, and then with the daemon that follows each kill. */
  verify(daemon: OwnDaemon): Promise<unknown>
}

/**
 * Kills a job at seeded steps (see fuse.cjs), until the quota is met.
 * A round whose job answers before its kill does not count as one.
 */
export async function killRepeatedly(box: Sandbox, quota: Quota, ordeal: Ordeal): Promise<void> {
  const random = seeded(quota.kills)
  const [fuse, counter] = [join(box.home, 'fuse.json'), join(box.home, 'steps')]
  const start = () => ownDaemon(box, 'fuse.cjs')
  let daemon = start()

  async function arm(setting: { step?: number; delay?: number }) {
    await ordeal.prepare(daemon)
    put(counter, '')
    put(fuse, JSON.stringify(setting))
    if (daemon.child.killed) daemon = start()
  }

  await arm({})
  await ordeal.job(daemon)
  const steps = statSync(counter).size
  await ordeal.verify(daemon)

  const tally = { killed: 0, halfway: 0 }
  while (tally.killed < quota.kills || tally.halfway < quota.halfway) {
    expect(tally.killed, `only ${tally.halfway} kills left the job halfway`).toBeLessThan(quota.kills + SPARE_KILLS)
    const setting = { step: random.between(1, steps), delay: 0.01 * 300 ** random.next() }
    await arm(setting)
    const answered = await ordeal.job(daemon).then(() => true, unlessRefused)
    await daemon.end()
    rmSync(fuse)
    try {
      const isHalfway = ordeal.isHalfway(inspectStore(box))
      if (!answered) tally.killed++
      if (!answered && isHalfway) tally.halfway++
      daemon = start()
      await ordeal.verify(daemon)
    } catch (cause) {
      throw new Error(`After a kill at step ${setting.step} of ${steps}`, { cause })
    }
  }
}

/** A kill loses the connection. An answer that reports a failure is something else. */
function unlessRefused(error: Error): false {
  if (error.name === 'AssertionError') throw error
  return false
}
