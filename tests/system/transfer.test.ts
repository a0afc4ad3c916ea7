import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { claudeTranscript, wordsOf } from '../support/claude-transcript.ts'
import { sandbox } from '../support/sandbox.ts'
import { put } from '../support/scratch.ts'

test('a session moves by file to another home, where a rewind brings its work back and leaves .env alone', async () => {
  const [laptop, desk] = [sandbox(), sandbox()]
  const commit = (subject) =>
    laptop.git('-c', 'user.name=T', '-c', 'user.email=t@example.com', 'commit', '-q', '--allow-empty', '-m', subject)
  commit('shared')
  desk.git('pull', '-q', laptop.project, 'main')
  commit('unpushed')
  put(join(laptop.project, 'new.txt'), 'uncommitted')
  put(join(laptop.project, '.env'), 'A=laptop')
  put(join(desk.project, '.env'), 'A=desk')
  claudeTranscript(laptop.home, laptop.project).turn('rename the widget', 'done')
  const checkpoint = await laptop.json(['checkpoint'])

  const file = join(laptop.home, 'work.handshake')
  const { stdout } = await laptop.run(['export', 'widget', '-o', file])
  expect(stdout).toContain('Left out as secret: .env')
  expect(stdout).toContain('Commits travel as they are')
  expect(statSync(file).mode & 0o777).toBe(0o600)

  writeFileSync(join(desk.home, 'cut'), readFileSync(file).subarray(0, 300))
  expect(await desk.run(['import', '../cut'])).toMatchObject({ code: 1, stderr: expect.stringContaining('cut short') })
  const { session } = await desk.json(['import', file])
  expect((await desk.run(['import', file])).stdout).toContain('already here')
  expect(wordsOf((await desk.json(['show', session.id])).messages)).toEqual(['rename the widget', 'done'])
  expect((await desk.run(['status'])).stdout).not.toContain(session.id)

  await desk.json(['rewind', checkpoint.id, '--yes'])
  expect(readFileSync(join(desk.project, 'new.txt'), 'utf8')).toBe('uncommitted')
  expect(readFileSync(join(desk.project, '.env'), 'utf8')).toBe('A=desk')
})

test('a readable copy is text that import refuses, and a failed export leaves no file', async () => {
  const box = sandbox()
  claudeTranscript(box.home, box.project).turn('rename the widget', 'done')
  await box.json(['export', '-o', 'copy.md', '--format', 'md'])
  expect(readFileSync(join(box.project, 'copy.md'), 'utf8')).toContain('rename the widget')
  expect((await box.run(['import', 'copy.md'])).stderr).toContain('not a Handshake export')
  for (const name of ['no/such/folder', '.git', 'copy.md/below'])
    expect((await box.run(['export', '-o', name])).stderr).toContain('could not be written')
  expect(readdirSync(box.project).sort()).toEqual(['.git', 'copy.md'])
})
