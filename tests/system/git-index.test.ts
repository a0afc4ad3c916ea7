import { readFileSync, statSync, utimesSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { claudeTranscript } from '../support/claude-transcript.ts'
import { sandbox } from '../support/sandbox.ts'
import { put } from '../support/scratch.ts'

test("nothing that compares the working tree refreshes the user's stale index", async () => {
  const box = sandbox()
  const [touched, edited] = ['touched', 'edited'].map((name) => put(join(box.project, name), 'first\n'))
  box.git('add', '.')
  box.git('commit', '-qm', 'first')
  utimesSync(touched, 1, 1)
  put(edited, 'second\n')
  const index = join(box.project, '.git/index')
  const state = () => [statSync(index).ino, readFileSync(index, 'hex')]
  const before = state()

  claudeTranscript(box.home, box.project).turn('edit it', 'done')
  for (const command of ['sync', 'checkpoint']) await box.json([command])
  put(edited, 'third\n')
  expect(await box.json(['diff'])).toMatchObject({ changed: [{ path: 'edited' }] })
  for (const command of ['handoff', 'log', 'status']) await box.json([command])
  expect(state()).toEqual(before)

  box.git('status')
  expect(state()).not.toEqual(before)
})
