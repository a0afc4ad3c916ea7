import { utimesSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import { locateHome } from '@handshake/core/home'
import { pino } from 'pino'
import { expect, onTestFinished, test, vi } from 'vitest'
import { claudeTranscript } from '../../../../../tests/support/claude-transcript.ts'
import { cleanEnvironment, scratchFolder } from '../../../../../tests/support/scratch.ts'
import { defaultLimits } from '../../model/config/snapshot-limits.ts'
import { agents } from '../../system/agents/index.ts'
import { createExclusion } from '../../system/exclusion.ts'
import { openDatabase } from '../../system/store/database.ts'
import { createRecorder } from '../checkpoints/recorder.ts'
import { startCapture } from './capture.ts'

function captureIn(root) {
  const [env, db, log] = [cleanEnvironment(root), openDatabase(':memory:'), pino({ enabled: false })]
  const home = locateHome(env)
  const recorder = createRecorder({ db, env, log, limits: () => defaultLimits })
  const exclusion = createExclusion(() => [], env)
  const capture = startCapture({ db, env, exclusion, home, log, recorder, rebuild: async () => {} })
  onTestFinished(capture.close)
  return { capture, count: () => db.value('SELECT message_count FROM sessions') }
}

test('an old session that is taken up after the first import is saved by the watcher, with no sweep', async () => {
  const root = scratchFolder()
  const anHourAgo = new Date(Date.now() - 3_600_000)
  const transcript = claudeTranscript(root, join(root, 'app'), { at: () => anHourAgo.getTime() })
  transcript.turn('Begin', 'Begun')
  utimesSync(transcript.path, anHourAgo, anHourAgo)

  // A long import ends after the watcher's first look, which then finds no session to watch.
  vi.useFakeTimers({ toFake: ['setTimeout'] })
  const { capture, count } = captureIn(root)
  vi.runOnlyPendingTimers()
  vi.runOnlyPendingTimers()
  vi.useRealTimers()
  await capture.savedSince(0)
  expect(count()).toBe(2)

  // Nothing says when a watch has begun, and its beginning looks at the folder once.
  await delay(500)
  transcript.turn('Go on', 'Gone on')
  await expect.poll(count, { timeout: 30_000 }).toBe(4)
})

test('only an agent that is installed is searched for strays', async () => {
  const root = scratchFolder()
  const searches = agents.map(({ transcripts }) => vi.spyOn(transcripts, 'strays'))
  onTestFinished(() => vi.restoreAllMocks())
  const searched = () => agents.filter((_, at) => searches[at].mock.calls.length > 0).map(({ name }) => name)
  const { capture } = captureIn(root)
  await capture.sync()
  expect(searched()).toEqual([])

  claudeTranscript(root, join(root, 'app')).turn('Begin', 'Begun')
  await capture.sync()
  expect(searched()).toEqual(['claude-code'])
})

test('an agent that is not installed is not looked for when idle, and is saved as soon as it is used', async () => {
  const root = scratchFolder()
  const { capture, count } = captureIn(root)
  await capture.sync()
  const listings = agents.map(({ transcripts }) => vi.spyOn(transcripts, 'list'))
  onTestFinished(() => vi.restoreAllMocks())
  const listed = () => agents.filter((_, at) => listings[at].mock.calls.length > 0).map(({ name }) => name)
  capture.tick()
  expect(listed()).toEqual([])

  claudeTranscript(root, join(root, 'app')).turn('Begin', 'Begun')
  await expect.poll(count, { timeout: 30_000 }).toBe(2)
  await capture.sync()
  vi.clearAllMocks()
  capture.tick()
  expect(listed()).toEqual(['claude-code'])
})
