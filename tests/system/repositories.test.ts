import { execFileSync } from 'node:child_process'
import { readFileSync, renameSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { claudeTranscript } from '../support/claude-transcript.ts'
import { stateOf } from '../support/rewinding.ts'
import { sandbox } from '../support/sandbox.ts'
import { put } from '../support/scratch.ts'
import { scratchRepository } from '../support/scratch-repository.ts'
import { withOwnPath } from '../support/tmux-terminal.ts'

/** A session in a folder of three repositories, whose first turn edits `api` and whose second edits `web` too. */
async function start(config = '') {
  const box = withOwnPath(sandbox())
  for (const name of ['claude', 'codex']) box.program(name)
  put(join(box.home, '.handshake/config.toml'), config)
  const cwd = join(box.home, 'work')
  const repository = (path: string) => scratchRepository({ 'a.txt': 'start\n' }, join(cwd, path))
  const [api, web, docs] = [repository('api'), repository('apps/web'), repository('docs')]
  docs.write('private.txt', 'never touched\n')
  await box.json(['sync'])

  const transcript = claudeTranscript(box.home, cwd)
  const sync = () => box.http('/api/v1/sync', {})
  async function turn(content: string, both = true) {
    await box.http('/hooks/claude-code', JSON.parse(transcript.hook('UserPromptSubmit')))
    transcript.prompt(`write ${content}`)
    await sync()
    transcript.tool('Read', { file_path: docs.at('private.txt') }, 'never touched')
    transcript.tool('Write', { file_path: api.write('a.txt', `${content}\n`), content }, 'Written')
    if (both) {
      web.write('a.txt', `${content}\n`)
      transcript.tool('Bash', { command: `(cd apps/web && echo ${content} > a.txt)` }, '')
    }
    transcript.reply(`Wrote ${content}`)
    await sync()
  }
  await turn('one', false)
  await turn('two')
  const read = () => [api, web].map(({ at }) => readFileSync(at('a.txt'), 'utf8').trim())
  const json = (...args: string[]) => box.json(args, { cwd })
  const run = (...args: string[]) => box.run(args, { cwd })
  return { box, cwd, api, web, docs, turn, read, json, run }
}

const pathsOf = (files: { path: string }[]) => files.map(({ path }) => path)

test('log, diff, the page and a restore show the repositories that were touched, and no other', async () => {
  const { box, cwd, api, web, json, run } = await start()
  const responses = (await json('log')).filter(({ kind }) => kind === 'response')
  expect(responses.map(({ changed }) => pathsOf(changed))).toEqual([['api/a.txt', 'apps/web/a.txt'], ['api/a.txt']])
  expect(responses[0].unknown).toEqual([{ path: null, reason: expect.stringMatching(/^apps\/web: .* not saved/) }])
  const page = await box.http(`/api/v1/checkpoint-changes?checkpoint=${responses[0].id}`)
  expect((await page.json()).changes.patch).toContain('+++ b/api/a.txt\n@@ -1,1 +1,1 @@\n-one\n+two')
  const marked = await json('checkpoint')
  expect(marked).toMatchObject({ files: 2, problem: null })

  api.commit({ 'b.txt': 'new\n' })
  web.git('switch', '-qc', 'side')
  web.write('a.txt', 'by hand\n')
  expect((await run('diff')).stdout).toMatch(
    /apps\/web: The branch changed from main to side.*api: Change.*added +api\/b\.txt.*modified +apps\/web\/a\.txt/s,
  )
  const restored = await json('restore', '--agent', 'codex', '--no-launch')
  const [copy] = await json('list')
  const told = JSON.stringify(await json('show', copy.id, '--all'))
  expect(restored.cwd).toBe(cwd)
  expect(told).toMatch(/`api` \(Branch `main` at \w+\), `apps\/web` \(Branch `side`.*Added since: api\/b\.txt/)

  execFileSync('git', ['apply', '-R'], { cwd, input: (await run('diff', '--at', marked.id, '--patch')).stdout })
  expect((await json('diff', '--at', marked.id)).changed).toEqual([])
  for (const options of [['--worktree', join(box.home, 'new')], ['--apply']]) {
    const { stderr } = await run('restore', '--agent', 'codex', ...options)
    expect(stderr).toContain(`${options[0]} works on one repository`)
  }
})

test('a rewind changes every repository or none, and leaves alone one that the checkpoint does not hold', async () => {
  const { api, web, docs, turn, read, json, run } = await start()
  const [second, first] = (await json('log')).filter(({ kind }) => kind === 'response')
  await turn('three')
  api.git('add', '.')
  const states = () => [api, web, docs].map(({ root }) => stateOf(root))
  const before = states()

  const lock = web.write('.git/index.lock', '')
  expect((await run('rewind', second.id, '--yes')).stderr).toMatch(/apps\/web: Nothing was changed.*index\.lock/s)
  rmSync(lock)
  expect(states()).toEqual(before)

  const { changes, undoCheckpoint } = await json('rewind', second.id, '--yes')
  expect([pathsOf(changes), read()]).toEqual([
    ['api/a.txt', 'apps/web/a.txt'],
    ['two', 'two'],
  ])
  await json('rewind', undoCheckpoint, '--yes')
  expect(states()).toEqual(before)

  expect(pathsOf((await json('diff', '--at', first.id)).unknown)).toEqual(['apps/web'])
  expect(pathsOf((await json('rewind', first.id, '--yes')).leftAlone)).toEqual(['apps/web'])
  expect(read()).toEqual(['one', 'three'])
})

test('undo and redo move the repositories together, and never guess what one held before its first turn', async () => {
  const { turn, read, json, run } = await start()
  await turn('three')
  expect((await run('undo', '3', '--yes')).stderr).toMatch(/had changed none.*--keep-files/s)
  await json('undo', '--yes')
  expect(read()).toEqual(['two', 'two'])
  expect((await run('undo', '--yes')).stdout).toContain('What the session changed in apps/web stays')
  expect(read()).toEqual(['one', 'two'])
  await json('redo', '--yes')
  await json('redo', '--yes')
  expect(read()).toEqual(['three', 'three'])
})

test('a folder that has moved keeps its checkpoints, and a broken or deleted repository costs only itself', async () => {
  const { box, cwd, json } = await start()
  const { id } = await json('checkpoint')
  await json('daemon', 'stop')
  const moved = join(box.home, 'moved')
  renameSync(cwd, moved)
  const there = (...args: string[]) => box.json(args, { cwd: moved })
  put(join(moved, 'apps/web/.git/index'), 'corrupt')
  expect(await there('checkpoint')).toMatchObject({ files: 1, notStored: [{ path: 'apps/web' }] })

  rmSync(join(moved, 'apps'), { recursive: true })
  put(join(moved, 'api/a.txt'), 'later\n')
  expect(await there('rewind', id, '--yes')).toMatchObject({
    root: moved,
    changes: [{ path: 'api/a.txt' }],
    leftAlone: [{ path: 'apps/web' }],
  })
})

test('an excluded repository stays out, and an export says that the files do not travel', async () => {
  const { box, json, run } = await start('[capture]\nexclude = ["~/work/apps"]\n')
  expect(await json('checkpoint')).toMatchObject({ files: 1 })
  const file = join(box.home, 'session.handshake')
  const { stdout, stderr } = await run('export', '--output', file)
  expect(stdout + stderr).toMatch(/files of api do not travel/)
  const other = sandbox()
  await other.json(['import', file])
  expect(await other.json(['list'])).toHaveLength(1)
})
