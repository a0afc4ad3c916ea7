import { existsSync, mkdirSync, readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { claudeTranscript } from '../support/claude-transcript.ts'
import { type Sandbox, sandbox } from '../support/sandbox.ts'
import { put } from '../support/scratch.ts'

/** The second machine's project is a clone of the first's. The first's paths stay in reach, as if both had them. */
function twoMachines() {
  const [laptop, box] = [sandbox(), sandbox()]
  put(join(laptop.project, 'web/page.html'), 'first\n')
  laptop.git('add', '.')
  laptop.git('commit', '-qm', 'First')
  box.git('pull', '-q', laptop.project, 'main')
  box.program('claude')
  return { laptop, box }
}

async function send(from: Sandbox, to: Sandbox, session: string) {
  const file = join(from.home, 'session.handshake')
  await from.json(['export', session, '-o', file])
  await to.json(['import', file], { cwd: to.home })
}

const failure = (text: string) => ({ code: 1, stderr: expect.stringContaining(text) })

test('a session goes on in the same subdirectory of a clone, and is told of waiting work until a rewind', async () => {
  const { laptop, box } = twoMachines()
  const transcript = claudeTranscript(laptop.home, join(laptop.project, 'web'))
  transcript.turn(`Look at ${laptop.project}/web/page.html`, 'Done')
  put(join(laptop.project, 'web/page.html'), 'second\n')
  await laptop.json(['checkpoint', transcript.id, '--title', 'Second'])
  await send(laptop, box, transcript.id)

  const restore = ['restore', transcript.id, '--agent', 'claude']
  const { id } = (await box.json(['log', transcript.id], { cwd: box.home })).find(({ title }) => title === 'Second')
  for (const args of [restore, ['diff', transcript.id], ['rewind', id, '--yes']])
    expect(await box.run(args, { cwd: box.home })).toMatchObject(failure('No clone of'))
  expect(await box.json([...restore, '--dry-run'])).toMatchObject({ warnings: [expect.stringContaining('waiting')] })

  expect(await box.json(['rewind', id, '--yes'], { cwd: box.home })).toMatchObject({ root: box.project })
  expect(readFileSync(join(box.project, 'web/page.html'), 'utf8')).toBe('second\n')
  const restored = await box.json(restore, { cwd: box.home })
  expect(restored).toMatchObject({ mode: 'native', cwd: join(box.project, 'web'), warnings: [] })
  expect((await box.run(['show', restored.nativeId])).stdout).toContain(`${box.project}/web/page.html`)
  expect(await box.json(['diff', restored.nativeId])).toMatchObject({ root: box.project, changed: [] })
})

test('a session from outside any repository needs --dir, even where its path exists', async () => {
  const { laptop, box } = twoMachines()
  const notes = join(laptop.home, 'notes')
  mkdirSync(notes)
  const transcript = claudeTranscript(laptop.home, notes)
  transcript.turn('Tidy my notes', 'Done')
  await send(laptop, box, transcript.id)

  const restore = ['restore', transcript.id, '--agent', 'claude']
  expect(await box.json(['list', '--here'], { cwd: notes })).toEqual([])
  expect(await box.run(restore, { cwd: notes })).toMatchObject(failure('--dir'))
  expect(await box.json([...restore, '--dir', box.home])).toMatchObject({ cwd: box.home })
})

test('the commits of a worktree that has been removed still travel', async () => {
  const { laptop, box } = twoMachines()
  const lane = join(laptop.home, 'lane')
  laptop.git('worktree', 'add', '-q', lane)
  put(join(lane, 'made'), 'in a lane\n')
  laptop.git('-C', lane, 'add', '.')
  laptop.git('-C', lane, 'commit', '-qm', 'In a lane')
  const transcript = claudeTranscript(laptop.home, lane)
  transcript.turn('Make it', 'Done')
  await laptop.json(['checkpoint', transcript.id])
  rmSync(lane, { recursive: true })
  await send(laptop, box, transcript.id)

  const worktree = join(box.home, 'again')
  await box.json(['restore', '--agent', 'claude', '--worktree', worktree])
  expect(box.git('-C', worktree, 'log', '--format=%s')).toBe('In a lane\nFirst\n')
  expect([existsSync(join(worktree, 'made')), existsSync(lane)]).toEqual([true, false])
})
