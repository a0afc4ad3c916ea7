import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { locateHome } from '../../packages/core/src/home.ts'
import { claudeTranscript, wordsOf } from '../support/claude-transcript.ts'
import { canConfine, confine } from '../support/confined.ts'
import { eventually, sandbox } from '../support/sandbox.ts'

// Each user namespace has its own /proc/sys/user.
const exhaust = (limit) => `echo 0 > /proc/sys/user/${limit}`
const LIMITS = ['max_inotify_watches', 'max_inotify_instances']

test.skipIf(!canConfine(exhaust(LIMITS[0]))).each(LIMITS)('with %s used up, the sweep saves', async (limit) => {
  const box = sandbox()
  const { run } = await confine(box, exhaust(limit))
  await run(['sync'])
  const warnings = () => readFileSync(locateHome(box.env).log, 'utf8').match(/could not watch/g)?.length
  const transcript = claudeTranscript(box.home, box.project)
  const counts = []
  for (const turn of [1, 2, 3]) {
    transcript.turn(`ask ${turn}`, `answer ${turn}`)
    await eventually(async () => expect(await box.json(['list'])).toMatchObject([{ messageCount: 2 * turn }]))
    counts.push(warnings())
  }
  const said = [1, 2, 3].flatMap((turn) => [`ask ${turn}`, `answer ${turn}`])
  expect(wordsOf((await box.json(['show', transcript.id])).messages)).toEqual(said)

  expect(counts[0]).toBeGreaterThan(0)
  expect(counts[2], 'the log says it once, not at every save').toBe(counts[0])
  expect((await run(['doctor'])).stdout).toMatch(/No more files can be watched[\s\S]*fs\.inotify/)
  expect((await box.run(['doctor'])).stdout).not.toContain('watched')
})
