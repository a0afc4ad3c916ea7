import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { locateHome } from '../../packages/core/src/home.ts'
import { claudeTranscript } from '../support/claude-transcript.ts'
import { endProcess, sandbox } from '../support/sandbox.ts'
import { put } from '../support/scratch.ts'

async function resumedAfterDrift() {
  const box = sandbox()
  box.program('claude')
  const transcript = claudeTranscript(box.home, box.project)
  transcript.turn('go', 'done')
  await box.json(['sync'])
  await box.json(['checkpoint'])
  put(join(box.project, 'drifted.txt'), 'new')
  await box.json(['restore', transcript.id, '--agent', 'claude'])
  return { box, transcript }
}

test('the drift note outlives a daemon, and is told once', async () => {
  const { box, transcript } = await resumedAfterDrift()
  async function toldByTheNextDaemon() {
    await endProcess(box.daemon().pid)
    return (
      await box.http('/hooks/claude-code', JSON.parse(transcript.hook('SessionStart', { source: 'resume' })))
    ).text()
  }
  expect(await toldByTheNextDaemon()).toContain('drifted.txt')
  expect(await toldByTheNextDaemon()).toBe('')
})

test('the drift note goes with its session', async () => {
  const { box, transcript } = await resumedAfterDrift()
  await box.json(['forget', transcript.id, '--yes'])
  await box.json(['daemon', 'stop'])
  expect(readFileSync(locateHome(box.env).database).includes('drifted.txt')).toBe(false)
})
