import { execFileSync } from 'node:child_process'
import { statSync, symlinkSync, utimesSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { claudeTranscript } from '../support/claude-transcript.ts'
import { hookFromAgent } from '../support/hook-from-agent.ts'
import { uuid } from '../support/ids.ts'
import { overHttp } from '../support/mcp-client.ts'
import { endProcess, eventually, sandbox } from '../support/sandbox.ts'
import { put } from '../support/scratch.ts'

const MINUTE = 60_000

test('status lists live work by urgency, with a way out of a usage limit, and leaves history out', async () => {
  const box = sandbox()
  box.program('codex')
  put(join(box.home, '.handshake', 'config.toml'), '[status]\nstale_minutes = 10\n')
  const session = (name, minutes) => {
    const transcript = claudeTranscript(box.home, box.project, { at: () => Date.now() - minutes * MINUTE })
    transcript.prompt(name)
    return transcript
  }
  session('history', 45).reply('done')
  session('idle', 1).reply('done')
  session('stale', 15).reply('done')
  session('running', 1)
  session('review', 1).reply('done')
  session('waiting', 1).call('q', 'AskUserQuestion', {})
  session('blocked', 7).call('q', 'AskUserQuestion', {})
  session('error', 60).limit()
  await box.json(['sync'])
  await (await overHttp(box)).call('mark_complete', { session: 'review', summary: 'All green' })

  const work = await box.json(['status'])
  const order = ['error', 'blocked', 'waiting', 'review', 'running', 'stale', 'idle']
  expect(work.map(({ name, urgency }) => [name, urgency])).toEqual(order.map((each) => [each, each]))
  expect(work[0].nextAction).toBe(`handshake restore ${work[0].id} --agent codex --continue`)
  expect((await box.run(['status'])).stdout).toMatch(/blocked \dm/)
})

test('an agent that crashes does not stay running', async () => {
  const box = sandbox()
  const transcript = claudeTranscript(box.home, box.project)
  transcript.prompt('go')
  await box.json(['sync'])
  const agent = await hookFromAgent(box, transcript.hook('UserPromptSubmit'))

  expect(await box.json(['status'])).toMatchObject([{ status: 'running' }])
  await endProcess(agent)
  await eventually(async () => expect(await box.json(['status'])).toEqual([]))
})

test("the packet has the branch's work and the last five journal entries, and leaves the index alone", async () => {
  const box = sandbox()
  const [edited, touched] = ['a.txt', 'b.txt'].map((name) => put(join(box.project, name), 'one\n'))
  box.git('add', '.')
  box.git('commit', '-m', 'root')
  box.git('checkout', '-b', 'feat/x')
  box.git('commit', '--allow-empty', '-m', 'Start the feature')
  put(edited, 'two\n')
  utimesSync(touched, 1, 1)
  claudeTranscript(box.home, box.project).turn('go', 'done')
  await box.json(['sync'])
  for (let n = 1; n <= 6; n++) await box.http('/api/v1/append-journal', { cwd: box.project, text: `entry ${n}` })
  await box.json(['journal', '--append', 'entry 7'])

  const indexTime = () => statSync(join(box.project, '.git', 'index')).ctimeMs
  const before = indexTime()
  const packet = await box.json(['journal', '--handoff'])
  expect(packet).toMatchObject({
    branch: 'feat/x',
    worktree: box.project,
    urgency: 'idle',
    commits: [{ subject: 'Start the feature' }],
  })
  expect(packet.journal.map(({ text }) => text.at(-1)).join('')).toBe('34567')
  expect(packet.transitions.map(({ status }) => status)).toEqual(['running', 'idle'])
  expect(indexTime()).toBe(before)
  expect(packet.diffStat).toBe(box.git('diff', '--stat', 'HEAD').trimEnd())
  expect(await box.json(['journal', '--limit', '1'])).toMatchObject([{ source: 'user', text: 'entry 7' }])
  expect(await box.run(['journal', '--append', ' '])).toMatchObject({ code: 2 })
})

test("a supervisor reads a worktree's files and journal, and nothing outside it", async () => {
  const box = sandbox()
  put(join(box.home, 'outside.txt'), 'private')
  for (const [name, content] of Object.entries({
    '.gitignore': 'build/',
    'src/a.ts': '1\n2\n3\n',
    'b.ts': '',
    'build/c.ts': '',
  })) {
    put(join(box.project, name), content)
  }
  symlinkSync(box.home, join(box.project, 'up'))
  execFileSync('/usr/bin/mkfifo', [join(box.project, 'pipe')])
  claudeTranscript(box.home, box.project).turn('task', 'done')
  const { call } = await overHttp(box)
  const session = 'task'

  expect((await call('list_worktree_files', { session, glob_pattern: '*.ts' })).data.files).toEqual([
    'b.ts',
    'src/a.ts',
  ])
  expect((await call('read_worktree_file', { session, path: 'src/a.ts', max_lines: 2 })).text).toMatch(
    /\n1\n2\nThere is more.*offset 2/,
  )
  for (const path of [
    '../outside.txt',
    'up/outside.txt',
    join(box.home, 'outside.txt'),
    '.git/config',
    'pipe',
    'src',
  ]) {
    expect(await call('read_worktree_file', { session, path })).toMatchObject({ isError: true })
  }
  expect(await call('list_worktree_files', { session, glob_pattern: '../*' })).toMatchObject({ isError: true })
  await call('append_journal', { session, entry: 'Looks right' })
  expect((await call('read_journal', { session })).data.entries).toMatchObject([{ text: 'Looks right' }])
})

test('at a limit, status gives the reset and suggests only an agent that is free', async () => {
  const box = sandbox()
  for (const name of ['claude', 'codex', 'pi']) box.program(name)
  const transcript = claudeTranscript(box.home, box.project)
  transcript.prompt('go')
  transcript.limit(Date.now() + 125 * MINUTE)
  const codexLimit = [
    { type: 'session_meta', payload: { id: uuid() } },
    { type: 'event_msg', payload: { type: 'task_complete', error: { message: 'You’ve hit your usage limit.' } } },
  ].map((record) => `${JSON.stringify({ timestamp: new Date(), ...record })}\n`)
  put(join(box.home, `.codex/sessions/2026/01/01/rollout-2026-01-01T00-00-00-${uuid()}.jsonl`), codexLimit.join(''))
  await box.json(['sync'])
  const { stdout } = await box.run(['status'])
  expect(stdout).toMatch(/ --agent pi --continue\n/)
  expect(stdout).toMatch(/\nThe usage limit of claude-code resets at \d\d:\d\d \(in 2 h [45] min\)\.\n$/)
})
