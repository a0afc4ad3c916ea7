import { pino } from 'pino'
import { expect, onTestFinished, test, vi } from 'vitest'
import { Config } from '../model/config/config.ts'
import { openDatabase } from '../system/store/database.ts'
import { schedule } from './schedule.ts'

const MINUTE = 60_000
const DAY = 24 * 60 * MINUTE

test.each([DAY, -DAY])('the jobs keep their pace after the clock has jumped by %i ms', async (jump) => {
  vi.useFakeTimers({ now: new Date(2026, 0, 15, 12, 1, 30) })
  // The bound on snapshots reads the config with each sweep, and the sync each minute. The jump brings one sync and one thinning.
  const [tick, config] = [vi.fn(), vi.fn(() => Config.parse({}))]
  const app = { capture: { tick }, config, db: openDatabase(':memory:'), exclusion: { isEmpty() {} } }
  const stop = schedule({ ...app, log: pino({ enabled: false }) })
  onTestFinished(() => {
    stop()
    vi.useRealTimers()
  })

  vi.setSystemTime(Date.now() + jump)
  await vi.advanceTimersByTimeAsync(2 * MINUTE)
  expect([tick.mock.calls.length, config.mock.calls.length]).toEqual([24, 24 + 2 + 2])
})
