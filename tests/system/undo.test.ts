import { spawnSync } from 'node:child_process'
import { appendFileSync, existsSync, readFileSync, rmSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { findExecutable } from '../../packages/core/src/environment.ts'
import { claudeTranscript, wordsOf } from '../support/claude-transcript.ts'
import { eventually, sandbox } from '../support/sandbox.ts'
import { put, scratchFolder } from '../support/scratch.ts'
import { openTerminal, withOwnPath } from '../support/tmux-terminal.ts'

async function start() {
  const box = withOwnPath(sandbox())
  for (const name of ['claude', 'codex']) box.program(name)
  const file = put(join(box.project, 'a.txt'), 'start')
  box.git('add', '.')
  box.git('commit', '-m', 'root')
  await box.json(['sync'])

  function sessionIn(folder: string) {
    const transcript = claudeTranscript(box.home, folder)
    const hook = async (event) => (await box.http('/hooks/claude-code', JSON.parse(transcript.hook(event)))).text()
    const sync = () => box.http('/api/v1/sync', {})
    async function begin(content) {
      const told = await hook('UserPromptSubmit')
      transcript.prompt(`write ${content}`)
      await sync()
      put(join(folder, 'a.txt'), content)
      return told
    }
    async function turn(content) {
      const told = await begin(content)
      transcript.reply(`Wrote ${content}`)
      await sync()
      return told
    }
    return { transcript, hook, begin, turn }
  }
  const said = async (...session) => wordsOf((await box.json(['show', ...session])).messages).join('\n')
  const prompts = async () => [...new Set((await box.json(['log'])).flatMap(({ prompt }) => prompt ?? []))]
  return { ...box, ...sessionIn(box.project), sessionIn, file, said, prompts, read: () => readFileSync(file, 'utf8') }
}

test('undo goes back to the very start step by step, and redo all the way forward', async () => {
  const box = await start()
  for (const content of ['one', 'two', 'three']) await box.turn(content)
  const [{ id }] = await box.json(['list'])
  const unconfirmed = await box.run(['undo', '2'])
  expect(unconfirmed.stdout).toMatch(/2 turns will go.*write two.*write three.*overwrite {2}a\.txt/s)
  expect([unconfirmed.code, box.read()]).toEqual([1, 'three'])
  expect((await box.run(['undo', '4', '--yes'])).stderr).toContain('only 3 turns')

  const undone = await box.json(['undo', '2', '--yes'])
  expect([box.read(), undone.command]).toEqual(['one', ['claude', '--resume', undone.nativeId]])
  expect(await box.said()).toContain('Wrote one')
  expect(await box.said()).not.toMatch(/write two|three|tree has changed/)
  expect([await box.prompts(), (await box.json(['diff'])).changed]).toEqual([['write one'], []])

  await box.json(['undo', '--yes'])
  expect([box.read(), await box.prompts()]).toEqual(['start', []])
  expect(await box.said()).not.toContain('Wrote one')
  expect((await box.run(['undo', '--yes'])).stderr).toContain('no turn to undo')

  expect(await box.json(['redo', '--yes'])).toMatchObject({ turns: [{ prompt: 'write one' }], edited: [] })
  expect([box.read(), await box.prompts()]).toEqual(['one', ['write one']])
  const byHand = put(join(box.project, 'mine.txt'), 'mine')
  const redone = await box.run(['redo', '--yes'])
  expect([box.read(), existsSync(byHand), (await box.json(['show'])).session.id]).toEqual(['three', false, id])
  expect(await box.json(['list', '--threads'])).toMatchObject([{ id }])
  expect((await box.run(['redo', '--yes'])).stderr).toContain('no undo to reverse')
  const [, saved] = /rewind (\w+)` brings back your edits to mine\.txt/.exec(redone.stdout) ?? []
  await box.json(['rewind', saved, '--yes'])
  expect(readFileSync(byHand, 'utf8')).toBe('mine')

  await box.hook('SessionEnd')
  await eventually(async () => expect(await box.json(['status']), 'the shorter copies are no live work').toEqual([]))
})

test('turns and checkpoints count across a switch of agents, also one that a limit caused', async () => {
  const box = await start()
  await box.turn('one')
  await box.begin('two')
  expect((await box.run(['undo', '--yes'])).stderr).toContain('middle of a turn')
  box.transcript.limit(Date.now() + 3_600_000)
  const copy = await box.json(['restore', '--agent', 'codex'])
  await box.json(['sync'])
  put(box.file, 'in codex')
  const marked = await box.json(['checkpoint', '--title', 'Moved'])
  expect((await box.json(['log'])).map(({ agent }) => agent)).toEqual([
    'codex',
    'codex',
    ...Array(4).fill('claude-code'),
  ])
  const table = (await box.run(['log'])).stdout
  expect(table).toMatch(/^.*claude-code → codex\ncodex \w+\n.*\nclaude-code \w+\n/s)
  expect(table.match(/write two/g)).toHaveLength(1)
  expect(await box.json(['diff', copy.source.id, '--at', marked.id])).toMatchObject({ changed: [] })

  expect(await box.json(['undo', '--yes'])).toMatchObject({ agent: 'codex', turns: [{ prompt: 'write two' }] })
  expect([box.read(), await box.prompts()]).toEqual(['one', ['write one']])
  expect(await box.said()).not.toMatch(/write two|usage limit/i)
  expect(await box.json(['list', '--threads'])).toHaveLength(1)
  expect(await box.json(['redo', '--yes'])).toMatchObject({ agent: 'codex', nativeId: copy.nativeId })
  expect([box.read(), (await box.json(['show'])).session.nativeId]).toEqual(['in codex', copy.nativeId])
})

test('a copy that was worked in is undone with its thread, bars a redo, and a fork logs only its own past', async () => {
  const box = await start()
  for (const content of ['one', 'two', 'three']) await box.turn(content)
  const afterOne = (await box.json(['log'])).at(-2).id
  const { nativeId } = await box.json(['undo', '--yes'])
  const copy = join(dirname(box.transcript.path), `${nativeId}.jsonl`)
  function append(type, content) {
    const rows = readFileSync(copy, 'utf8').trim().split('\n')
    const parentUuid = rows.map((row) => JSON.parse(row).uuid).findLast(Boolean)
    const message = { role: type, content: [{ type: 'text', text: content }], stop_reason: 'end_turn' }
    const row = { type, uuid: content, parentUuid, sessionId: nativeId, timestamp: new Date(), message }
    appendFileSync(copy, `${JSON.stringify(row)}\n`)
    return box.json(['sync'])
  }
  await append('user', 'write other')
  put(box.file, 'other')
  await append('assistant', 'Wrote other')
  expect((await box.run(['redo', '--yes'])).stderr).toContain('gone on since the undo')
  expect(await box.prompts()).toEqual(['write other', 'write two', 'write one'])

  await box.json(['undo', '2', '--yes'])
  expect([box.read(), await box.prompts()]).toEqual(['one', ['write one']])
  expect(await box.json(['list', '--threads'])).toHaveLength(1)
  expect(await box.json(['redo', '--yes'])).toMatchObject({ nativeId })
  expect(box.read()).toBe('other')

  const fork = await box.json(['restore', '--at', afterOne, '--agent', 'codex'])
  const log = await box.json(['log', fork.nativeId])
  expect(log.flatMap(({ prompt }) => prompt ?? [])).toEqual(['write one', 'write one'])
})

test('the notes of undone turns leave every reader until a redo, and stay with the full session', async () => {
  const box = await start()
  for (const content of ['one', 'two']) {
    await box.turn(content)
    await box.json(['checkpoint', '--decision', `Settled on ${content}`])
  }
  const [{ id }] = await box.json(['list'])
  const settled = async (...args) => [...new Set((await box.run(args)).stdout.match(/Settled on \w+/g))].sort()
  const both = ['Settled on one', 'Settled on two']
  await box.json(['undo', '--yes'])
  for (const reader of [['handoff'], ['handoff', '--json'], ['context']])
    expect(await settled(...reader), reader.join(' ')).toEqual(['Settled on one'])
  expect((await box.run(['search', 'settled', 'two'])).stdout).toContain('no longer current  Settled on two')
  expect(await settled('handoff', id)).toEqual(both)
  await box.json(['redo', '--yes'])
  expect(await settled('context')).toEqual(both)
})

test("a lane's name follows an undo and a redo", async () => {
  const box = await start()
  box.env.TMUX_TMPDIR = scratchFolder()
  box.program('tmux', `#!/bin/sh\nexec ${findExecutable('tmux', process.env)} "$@"\n`)
  onTestFinished(() => void spawnSync('tmux', ['kill-server'], { env: box.env }))
  box.program('claude', '#!/bin/sh\nread line\n')
  const { worktree: cwd } = await box.json(['new', '-w', 'auth', '-b', '-t', 'claude'])
  const { turn, transcript } = box.sessionIn(cwd)
  for (const content of ['one', 'two']) await turn(content)
  const named = async () => [(await box.json(['show', 'auth'])).session, ...(await box.json(['status']))]
  const { nativeId } = await box.json(['undo', '--yes'], { cwd })
  expect(await named()).toMatchObject([{ nativeId }, { nativeId }])
  await box.json(['redo', '--yes'], { cwd })
  expect(await named()).toMatchObject([{ nativeId: transcript.id }, { nativeId: transcript.id }])
})

test('on a terminal it asks, and opens the agent with no prompt, also after a limit', async () => {
  const box = await start()
  box.program('claude', '#!/bin/sh\necho "opened with $# arguments"\n')
  await box.turn('one')
  await box.begin('two')
  box.transcript.limit(Date.now() + 3_600_000)
  const terminal = openTerminal(box)
  terminal.run('handshake undo')
  await terminal.shows(/write two.*overwrite {2}a\.txt.*Undo\?/s)
  expect(box.read()).toBe('two')
  terminal.press('y')
  await terminal.shows('opened with 2 arguments')
  expect(box.read()).toBe('one')

  // A rewind does only what it has asked about.
  const { id } = (await box.json(['log'])).find(({ kind }) => kind === 'undo')
  terminal.run(`handshake rewind ${id}`)
  await terminal.shows('Rewind? The present')
  put(box.file, 'changed meanwhile')
  terminal.press('y')
  await terminal.shows('no longer as the preview found them')
  expect(box.read()).toBe('changed meanwhile')
})

test('an open agent hears of a rewind with its next prompt, once', async () => {
  const box = await start()
  await box.turn('one')
  const first = (await box.json(['log'])).at(-1).id
  await box.json(['rewind', first, '--dry-run'])
  expect(await box.turn('two')).toBe('')
  await box.json(['rewind', first, '--yes'])
  expect(await box.hook('Stop')).toBe('')
  expect(JSON.parse(await box.turn('three')).hookSpecificOutput).toEqual({
    hookEventName: 'UserPromptSubmit',
    additionalContext: expect.stringMatching(/^\[Handshake\] .*rewind.*a\.txt/s),
  })
  expect(await box.turn('four')).toBe('')
  await box.json(['undo', '--yes'])
  expect(await box.turn('five')).toMatch(/handshake undo.*a\.txt/s)
})

test('where the conversation cannot be written, the files stay as they were', async () => {
  const box = await start()
  await box.turn('one')
  await box.json(['restore', '--agent', 'codex'])
  await box.json(['sync'])
  const sessions = join(box.home, '.codex', 'sessions')
  rmSync(sessions, { recursive: true })
  put(sessions, 'not a folder')
  expect((await box.run(['undo', '--yes'])).stderr).toContain('The files are as they were')
  expect([box.read(), await box.prompts()]).toEqual(['one', ['write one']])
})

test('undo stays in its own worktree, and outside git takes the conversation back only if told to', async () => {
  const box = await start()
  const [linked, plain] = [join(box.home, 'linked'), join(box.home, 'plain')]
  box.git('worktree', 'add', '--detach', linked)
  await box.turn('one')
  await box.sessionIn(linked).turn('there')
  await box.json(['undo', '--yes'])
  expect([box.read(), readFileSync(join(linked, 'a.txt'), 'utf8')]).toEqual(['start', 'there'])
  await box.json(['undo', '--yes'], { cwd: linked })
  expect(readFileSync(join(linked, 'a.txt'), 'utf8')).toBe('start')

  put(join(plain, 'a.txt'), '')
  await box.sessionIn(plain).turn('loose')
  expect((await box.run(['undo', '--yes'], { cwd: plain })).stderr).toMatch(/not in a git repository.*--keep-files/s)
  expect(await box.json(['undo', '--yes', '--keep-files'], { cwd: plain })).toMatchObject({ files: null })
})

test("a command that writes files takes another project's checkpoint or session only by its full id", async () => {
  const box = await start()
  await box.turn('one')
  const { id, sessionId } = await box.json(['checkpoint', '--title', 'Green'])
  const cwd = join(box.home, 'other')
  box.git('init', cwd)
  const side = ['--agent', 'codex', '--worktree', join(box.home, 'side')]
  for (const args of [
    ['rewind', id.slice(0, 7), '--yes'],
    ['rewind', 'green', '--yes'],
    ['restore', '--at', id.slice(0, 7), ...side],
    ['restore', sessionId.slice(0, 5), ...side],
  ])
    expect((await box.run(args, { cwd })).stderr).toContain('needs its full id')
  expect(await box.json(['rewind', id, '--dry-run'], { cwd })).toMatchObject({ root: box.project })

  await box.sessionIn(cwd).turn('other')
  const own = await box.json(['checkpoint', '--title', 'Green'], { cwd })
  expect(await box.json(['rewind', 'green', '--dry-run'], { cwd })).toMatchObject({ checkpoint: own.id })
})
