import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { claudeTranscript } from '../support/claude-transcript.ts'
import { sandbox } from '../support/sandbox.ts'
import { put } from '../support/scratch.ts'

test('log shows what changed before each checkpoint, and diff what has changed since', async () => {
  const box = sandbox()
  const file = put(join(box.project, 'a.txt'), 'one\n')
  box.git('add', '.')
  box.git('commit', '-m', 'Start')
  claudeTranscript(box.home, box.project).prompt('add a line')
  await box.json(['sync'])
  await box.json(['checkpoint', '--title', 'Before'])
  put(file, 'one\ntwo\n')
  box.git('commit', '-am', 'Add a line')
  const { id } = await box.json(['checkpoint', '--title', 'After', '--decision', 'Keep it'])

  const log = await box.run(['log', '--limit', '1'])
  expect(log.stdout).toMatch(
    /After\n +Prompt: add a line\n +Decision: Keep it\n.*Add a line\n +modified {2}a.txt {2}\+1\n$/,
  )
  expect(log.stderr).toContain('--skip 1')
  expect(await box.json(['log', '--skip', '1', '--limit', '1'])).toMatchObject([{ kind: 'manual', title: 'Before' }])
  const step = await box.http(`/api/v1/checkpoint-changes?checkpoint=${id}`)
  expect(await step.json()).toMatchObject({ changes: { patch: expect.stringContaining('+two') } })
  expect((await box.run(['diff'])).stdout).toBe(`Nothing has changed since checkpoint ${id}.\n`)
  expect(await box.json(['diff', '--dir=~/app'])).toMatchObject({ root: box.project, changed: [] })
  expect((await box.run(['diff', id])).stderr).toMatch(/is a checkpoint, not a session.*--at/s)

  const edited = 'one\n\x1b[31mred\r\n'
  put(file, edited)
  expect(await box.json(['diff', '--at', 'before'])).toMatchObject({ commitCount: 1, changed: [{ path: 'a.txt' }] })
  const patch = put(join(box.home, 'since.patch'), (await box.run(['diff', '--patch'])).stdout)
  box.git('checkout', '.')
  box.git('apply', patch)
  expect(readFileSync(file, 'utf8')).toBe(edited)
})
