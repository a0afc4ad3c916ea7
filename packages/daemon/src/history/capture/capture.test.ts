import { utimesSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import { locateHome } from '@handshake/core/home'
import { pino } from 'pino'
import { expect, onTestFinished, test, vi } from 'vitest'
import { claudeTranscript } from '../../../../../tests/support/claude-transcript.ts'
import { cleanEnvironment, scratchFolder } from '../../../../../tests/support/scratch.ts'
import { defaultLimits } from '../../model/config/snapshot-limits.ts'
import { createExclusion } from '../../system/exclusion.ts'
import { openDatabase } from '../../system/store/database.ts'
import { createRecorder } from '../checkpoints/recorder.ts'
import { startCapture } from './capture.ts'

test('an old session that is taken up after the first import is saved by the watcher, with no sweep', async () => {
  const root = scratchFolder()
  const anHourAgo = new Date(Date.now() - 3_600_000)
  const transcript = claudeTranscript(root, join(root, 'app'), { at: () => anHourAgo.getTime() })
  transcript.turn('Begin', 'Begun')
  utimesSync(transcript.path, anHourAgo, anHourAgo)

  const [env, db, log] = [cleanEnvironment(root), openDatabase(':memory:'), pino({ enabled: false })]
  const home = locateHome(env)
  const recorder = createRecorder({ db, env, log, limits: () => defaultLimits })
  const exclusion = createExclusion(() => [], env)
  // A long import ends after the watcher's first look, which then finds no session to watch.
  vi.useFakeTimers({ toFake: ['setTimeout'] })
  const capture = startCapture({ db, env, exclusion, home, log, recorder, rebuild: async () => {} })
  onTestFinished(capture.close)
  vi.runOnlyPendingTimers()
  vi.runOnlyPendingTimers()
  vi.useRealTimers()
  await capture.savedSince(0)
  const count = () => db.get<{ count: number }>('SELECT message_count AS count FROM sessions')?.count
  expect(count()).toBe(2)

  // Nothing says when a watch has begun, and its beginning looks at the folder once.
  await delay(500)
  transcript.turn('Go on', 'Gone on')
  await expect.poll(count, { timeout: 30_000 }).toBe(4)
})
