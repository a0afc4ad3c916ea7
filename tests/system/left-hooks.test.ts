// The launcher leaves a hook that needs no answer in the spool, without starting Node.
import { execFile } from 'node:child_process'
import { existsSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, onTestFinished, test } from 'vitest'
import { findExecutable } from '../../packages/core/src/environment.ts'
import { locateHome } from '../../packages/core/src/home.ts'
import { claudeTranscript } from '../support/claude-transcript.ts'
import { endProcess, eventually, runProgram, sandbox } from '../support/sandbox.ts'
import { put } from '../support/scratch.ts'

const QUIET = { code: 0, stdout: '', stderr: '' }

async function withDaemon(shell: string[]) {
  const box = sandbox()
  const home = locateHome(box.env)
  const transcript = claudeTranscript(box.home, box.project)
  transcript.turn('go', 'done')
  await box.json(['sync'])
  const { pid } = box.daemon()
  const mark = join(box.home, 'node-ran')
  const preload = put(join(box.home, 'mark.cjs'), `require('fs').writeFileSync(${JSON.stringify(mark)}, '')`)
  const [program, ...options] = shell
  const argv = [findExecutable(program, process.env), ...options, home.launcher, 'hook', 'claude-code']

  /** Says whether it started Node. */
  async function send(input: string, ...event: string[]) {
    rmSync(mark, { force: true })
    const env = { ...box.env, NODE_OPTIONS: `--require ${preload}` }
    expect(await runProgram(argv[0], [...argv.slice(1), ...event], { env, input })).toEqual(QUIET)
    return existsSync(mark)
  }
  return {
    box,
    home,
    pid,
    argv,
    transcript,
    send,
    fire: (event, fields = {}) => send(transcript.hook(event, fields), event),
    left: () => readdirSync(home.spool).flatMap((name) => (name.endsWith('.hook') ? join(home.spool, name) : [])),
    status: async () => (await box.json(['show', transcript.id])).session.status,
    async stalled(meanwhile) {
      process.kill(pid, 'SIGSTOP')
      await meanwhile().finally(() => process.kill(pid, 'SIGCONT'))
    },
  }
}

// On macOS, sh is bash.
describe.each([[['sh']], [['bash', '--posix']]])('in %j', (shell) => {
  test('only a hook that waits for an answer starts Node, whether its command or its payload names the event', async () => {
    const { fire, send, transcript, status } = await withDaemon(shell)
    expect([await fire('UserPromptSubmit'), await status()]).toEqual([true, 'running'])
    expect([await fire('PermissionRequest'), await status()]).toEqual([false, 'waiting'])
    expect([await send(transcript.hook('UserPromptSubmit')), await status()]).toEqual([true, 'running'])
    const quoting = transcript.hook('Stop', { last_assistant_message: '"UserPromptSubmit" %s \\0 $(exit) é' })
    expect([await send(quoting), await status()]).toEqual([false, 'idle'])
  })

  test("the file is private, and lacks the user's address", async () => {
    const { fire, left, stalled, status } = await withDaemon(shell)
    await stalled(async () => {
      await fire('PermissionRequest', { user_email: '"dev"@example.com' })
      expect(left().map((path) => statSync(path).mode & 0o777)).toEqual([0o600])
      expect(readFileSync(left()[0], 'utf8')).not.toContain('example.com')
    })
    expect(await status()).toBe('waiting')
  })

  test('a payload that is too large for the spool is posted', async () => {
    const { fire, status } = await withDaemon(shell)
    expect(await fire('PermissionRequest', { tool_input: 'x'.repeat(1_100_000) })).toBe(true)
    expect(await status()).toBe('waiting')
  })

  test('after a kill, a hook starts a daemon, even if another program has the pid', async () => {
    const { box, home, pid, fire, status } = await withDaemon(shell)
    const record = box.daemon()
    await endProcess(pid, 'SIGKILL')
    put(home.daemonFile, JSON.stringify({ ...record, pid: process.pid }))
    try {
      expect(await fire('PermissionRequest')).toBe(true)
      await eventually(() => expect(box.daemon().pid).not.toBe(process.pid))
    } finally {
      if (box.daemon()?.pid === process.pid) rmSync(home.daemonFile)
    }
    expect(await status()).toBe('waiting')
  })
})

test('a daemon that is behind is left 20 hooks, and takes them in order with those that follow', async () => {
  const { box, fire, left, stalled, transcript } = await withDaemon(['sh'])
  await stalled(async () => {
    for (let count = 0; count < 19; count++) await fire('Notification')
    expect([await fire('PermissionRequest'), await fire('SessionEnd')]).toEqual([false, true])
    expect(left()).toHaveLength(20)
  })
  const { transitions } = await box.json(['show', transcript.id])
  expect(transitions.map(({ status }) => status).slice(-2)).toEqual(['waiting', 'stopped'])
  expect(left()).toEqual([])
})

test("a left hook names its agent's process", async () => {
  const { box, argv, transcript, status } = await withDaemon(['sh'])
  const script = `const [input, program, ...args] = process.argv.slice(1)
    require('child_process').execFileSync(program, args, { input })
    setInterval(() => {}, 1000)`
  const words = ['-e', script, transcript.hook('PermissionRequest'), ...argv, 'PermissionRequest']
  const agent = execFile(process.execPath, words, { env: box.env })
  onTestFinished(() => endProcess(agent.pid))
  await eventually(async () => expect(await status()).toBe('waiting'))
  await endProcess(agent.pid)
  await eventually(async () => expect(await status()).toBe('stopped'))
})

test('a note for the next turn lapses when a left hook ends one', async () => {
  const { box, transcript } = await withDaemon(['sh'])
  const cut = claudeTranscript(box.home, box.project)
  cut.prompt('fix login')
  cut.limit()
  await box.json(['sync'])
  // Gemini CLI is told only with its first prompt.
  const post = async (event) =>
    (await box.http('/hooks/gemini', JSON.parse(transcript.hook(event, { source: 'startup' })))).text()
  await post('SessionStart')
  expect(await post('BeforeAgent')).toContain('fix login')
  await post('SessionStart')
  const input = transcript.hook('AfterAgent')
  await runProgram('/bin/sh', [locateHome(box.env).launcher, 'hook', 'gemini', 'AfterAgent'], { env: box.env, input })
  expect(await post('BeforeAgent')).toBe('')
})
