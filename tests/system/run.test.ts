import { spawnSync } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import { describe, expect, onTestFinished, test } from 'vitest'
import { findExecutable } from '../../packages/core/src/environment.ts'
import { claudeTranscript } from '../support/claude-transcript.ts'
import { eventually } from '../support/sandbox.ts'
import { scratchFolder } from '../support/scratch.ts'
import { isGone, withStandIns } from '../support/stand-ins.ts'
import { openTerminal } from '../support/tmux-terminal.ts'

const HOUR = 3600
const CARRY_ON = expect.stringMatching(/^\[Handshake\] /)

const daemonOf = (box) => box.daemon()?.pid ?? expect.fail('There is no daemon.')

test('the agent gets its arguments and its input as typed, and gives its exit code', async () => {
  const box = withStandIns('claude')
  const args = ['-p', '--yes', '--then', 'setup', '--', '', '$(x) "y"']
  const running = box.run(['run', 'claude', '--yes', '--', ...args], { input: 'piped' })
  const claude = await box.started(1)
  await claude.does(`fs.writeSync(1, fs.readFileSync(0)); process.exit(7)`)
  expect(claude.args).toEqual(args)
  expect(await running).toMatchObject({ code: 7, stdout: 'piped' })
})

test('a limit ends the agent and its tools, and the next starts working with its own arguments only', async () => {
  const box = withStandIns('claude', 'codex')
  box.configure('[failover]\nmode = "Switch"\narguments.Codex = ["--model", "small"]\n')
  const running = box.run(['run', 'claude', '--', '--dangerously-skip-permissions'])
  const claude = await box.started(1)
  await claude.does(`
    const tool = run.spawn('/bin/sh', ['-c', 'trap "" TERM; /bin/sleep 100'], { detached: true })
    fs.writeFileSync('../tool', String(tool.pid))`)
  const session = await claude.begins('Fix the login')
  // A run outlasts its daemon.
  await box.json(['daemon', 'stop'])
  session.hitsLimit(HOUR)

  const codex = await box.started(2)
  expect([claude.pid, Number(readFileSync(join(box.home, 'tool'), 'utf8'))].map(isGone)).toEqual([true, true])
  expect(codex).toMatchObject({ name: 'codex', args: expect.arrayContaining(['--no-daemon', 'small', CARRY_ON]) })
  expect(codex.args.join(' ')).not.toContain('dangerously')
  await codex.exits(0)
  expect(await running).toMatchObject({ code: 0, stdout: '', stderr: expect.stringContaining('Carrying on in Codex') })
})

test("a run follows its own agent across /clear, and neither another run's nor one that its agent starts", async () => {
  const box = withStandIns('claude', 'codex')
  const runs = [box.run(['run', 'claude', '--yes'])]
  const mine = await box.started(1)
  runs.push(box.run(['run', 'claude', '--yes']))
  const other = await box.started(2)
  await mine.begins('Before the clear')
  await mine.does(`run.spawn('claude', ['-p'])`)
  ;(await (await box.started(3)).begins('A tool')).hitsLimit(HOUR)
  ;(await other.begins('The other run')).hitsLimit(HOUR)
  const othersCodex = await box.started(4)
  await box.json(['sync'])
  expect([isGone(mine.pid), isGone(other.pid)]).toEqual([false, true])

  ;(await mine.begins('After the clear')).hitsLimit(HOUR)
  const myCodex = await box.started(5)
  const copies = (await box.json(['list'])).filter(({ agent }) => agent === 'codex')
  const titleIn = ({ args }) => copies.find(({ nativeId }) => args.includes(nativeId))?.title
  expect([othersCodex, myCodex].map(titleIn)).toEqual(['The other run', 'After the clear'])
  await Promise.all([othersCodex.exits(0), myCodex.exits(0), ...runs])
})

test('when all are limited it waits for the earliest reset, and goes back with the options that were typed', async () => {
  const box = withStandIns('claude', 'codex')
  const running = box.run(['run', 'claude', '--then', 'codex', '--yes', '--', '--permission-mode', 'plan', 'Fix it'])
  ;(await (await box.started(1)).begins('Fix it')).hitsLimit(8)
  const hitAt = Date.now()
  ;(await box.started(2)).hitsLimit(HOUR)

  const again = await box.started(3)
  expect(again.time).toBeGreaterThan(hitAt + 8000)
  expect(again).toMatchObject({ name: 'claude', args: expect.arrayContaining(['--permission-mode', 'plan', CARRY_ON]) })
  expect(again.args).not.toContain('Fix it')
  await again.exits(0)
  expect(await running).toMatchObject({ code: 0, stderr: expect.stringContaining('Wait for Claude Code') })
})

test('agents that cannot take over are passed, and the end is the command that resumes the original', async () => {
  const box = withStandIns('claude', 'codex')
  box.program('opencode', '#!/bin/sh\nexit 3\n')
  const running = box.run(['run', 'claude', '--then', 'opencode, codex', '--yes', '--', '-p', 'Fix it'])
  const claude = await box.started(1)
  const session = await claude.begins('Fix it')
  session.limit()
  await claude.exits(1)
  const codex = await box.started(2)
  expect(codex.args).toContain('exec')
  await codex.exits(2)

  const { code, stderr } = await running
  expect(code).toBe(1)
  expect(stderr).toMatch(/OpenCode could not take over.*Codex could not take over. It ended with exit code 2/s)
  expect(stderr.trimEnd().split('\n').at(-1)).toBe(`  claude --resume ${session.id}`)
})

test('the first choice announces its reset without interrupting, and only a limit outside a run notifies', async () => {
  const box = withStandIns('claude', 'codex')
  delete box.env.HANDSHAKE_NOTIFY
  const log = join(box.home, 'notified')
  for (const name of ['notify-send', 'osascript']) box.program(name, `#!/bin/sh\necho "$* ." >> '${log}'\n`)
  const notified = () => readFileSync(log, 'utf8').split(' .\n').slice(0, -1)
  const running = box.run(['run', 'claude', '--yes'])
  ;(await (await box.started(1)).begins('In a run')).hitsLimit(1)
  const codex = await box.started(2)

  const loose = claudeTranscript(box.home, box.project)
  for (const prompt of ['Outside a run', 'Again']) {
    loose.prompt(prompt)
    loose.limit()
    await box.json(['sync'])
  }
  const { id } = (await box.json(['show', loose.id])).session
  await eventually(() => expect(notified()).toHaveLength(2))
  expect(notified().sort()).toEqual([
    expect.stringMatching(`hit its usage limit Outside a run\nhandshake restore ${id} --agent codex --continue`),
    expect.stringContaining("Claude Code's limit has reset"),
  ])
  expect(isGone(codex.pid)).toBe(false)
  await codex.exits(0)
  expect((await running).stderr).toMatch(/To go back: handshake restore \w+ --agent claude-code/)
})

test('in a terminal: Ctrl-Z and fg work, No reopens the session, Enter switches, and the terminal is put back', async () => {
  const box = withStandIns('claude', 'codex')
  const terminal = openTerminal(box)
  terminal.run('handshake run claude')
  await terminal.shows('no hooks in Claude Code')
  const claude = await box.started(1)
  const session = await claude.begins('Fix it')
  await claude.does(`setTimeout(() => process.kill(process.pid, 'SIGSTOP'))`)
  await terminal.shows('Stopped')
  terminal.run('fg; echo "exit $?"; /bin/stty -a')
  await claude.does(`fs.writeSync(1, '\\x1b[?1049h\\x1b[?25l'); run.execSync('/bin/stty raw', { stdio: 'inherit' })`)
  session.hitsLimit(HOUR)
  await terminal.shows(/resets at \d\d:\d\d.*Carry on in Codex\?/s)
  expect(terminal.tmux('display', '-p', '#{alternate_on}').trim()).toBe('0')

  terminal.type('n')
  expect((await box.started(2)).args).toEqual(['--resume', session.id])
  session.prompt('Try again')
  session.hitsLimit(HOUR)
  await terminal.shows(/Carry on in Codex\?.*Carry on in Codex\?/s)
  terminal.press('Enter')
  await (await box.started(3)).exits(0)
  await terminal.shows(/exit 0.* icanon/s)
})

test('a lane carries on in the next agent, and killing it starts no other', async () => {
  const box = withStandIns('claude', 'codex')
  box.env.TMUX_TMPDIR = scratchFolder()
  box.program('tmux', `#!/bin/sh\nexec ${findExecutable('tmux', process.env)} "$@"\n`)
  onTestFinished(() => void spawnSync('tmux', ['kill-server'], { env: box.env }))
  await box.json(['new', '-n', 'login', '-t', 'claude', '--then', 'codex', '--prompt', 'Fix it'])
  const claude = await box.started(1)
  expect(claude.args).toEqual(['--', 'Fix it'])
  ;(await claude.begins('Fix it')).hitsLimit(HOUR)
  const codex = await box.started(2)
  await box.json(['kill', 'login'])
  await eventually(() => expect(isGone(codex.pid)).toBe(true))
  expect(box.starts()).toHaveLength(2)
})

describe('a mistake starts nothing', () => {
  test.each([
    [['claude', '--then', 'emacs', '--yes'], '', 'no agent called "emacs"'],
    [['claude', '--then', 'pi', '--yes'], '', 'pi is not on PATH'],
    [['claude', '--then', 'codex'], '', 'Pass --yes'],
    [['claude', '-p', 'hello'], '', 'go after --'],
    [['--yes'], '[failover]\norder = ["claud"]', 'failover.order names "claud"'],
  ])('%j', async (args, config, complaint) => {
    const box = withStandIns('claude', 'codex')
    box.configure(config)
    expect((await box.run(['run', ...args])).stderr).toContain(complaint)
    expect(box.starts()).toEqual([])
  })
})

test('behind an alias, a broken config.toml does not keep the user from the agent', async () => {
  const box = withStandIns('claude')
  box.configure('[failover')
  const running = box.run(['run', 'claude', '--', 'mcp', 'list'])
  await (await box.started(1)).exits(0)
  expect(await running).toMatchObject({ code: 0, stderr: expect.stringContaining('config.toml is not valid') })
})

test('a daemon that hangs does not hold up the exit', async () => {
  const box = withStandIns('claude')
  const running = box.run(['run', 'claude', '--yes'])
  const claude = await box.started(1)
  const daemon = daemonOf(box)
  process.kill(daemon, 'SIGSTOP')
  onTestFinished(() => void process.kill(daemon, 'SIGCONT'))
  await claude.exits(3)
  expect(await running).toMatchObject({ code: 3 })
})

test('a session that has left its run notifies at a limit, and one that is resumed at a limit is left open', async () => {
  const box = withStandIns('claude', 'codex')
  delete box.env.HANDSHAKE_NOTIFY
  const log = join(box.home, 'notified')
  for (const name of ['notify-send', 'osascript']) box.program(name, `#!/bin/sh\necho "$*" >> '${log}'\n`)
  const running = box.run(['run', 'claude', '--yes'])
  const claude = await box.started(1)
  const session = await claude.begins('Fix it')
  await claude.exits(0)
  await running
  session.prompt('Later, without run')
  session.hitsLimit(HOUR)
  await eventually(() => expect(readFileSync(log, 'utf8')).toContain('hit its usage limit'))

  const resuming = box.run(['run', 'claude', '--yes', '--', '--resume', session.id])
  const again = await box.started(2)
  await again.does(`hook(${JSON.stringify(session.hook('SessionStart', { source: 'resume' }))})`)
  await box.json(['sync'])
  await again.exits(0)
  expect(await resuming).toMatchObject({ code: 0, stderr: expect.not.stringContaining('usage limit') })
})

test('a limit counts though the hook that ties its session to the run is taken late', async () => {
  const box = withStandIns('claude', 'codex')
  const running = box.run(['run', 'claude', '--yes'])
  const claude = await box.started(1)
  await claude.begins('Before the clear')
  const daemon = daemonOf(box)
  process.kill(daemon, 'SIGSTOP')
  try {
    const session = claudeTranscript(box.home, box.project)
    session.prompt('After the clear')
    session.limit()
    await claude.does(`hook(${JSON.stringify(session.hook('SessionStart', { source: 'clear' }))})`)
    await delay(5000)
  } finally {
    process.kill(daemon, 'SIGCONT')
  }
  await (await box.started(2)).exits(0)
  await running
})

test('with its input piped, Ctrl-C reaches the agent once; between agents, it leaves with the way back', async () => {
  const box = withStandIns('claude', 'codex')
  const terminal = openTerminal(box)
  terminal.run('echo x | handshake run claude --yes -- -p')
  const piped = await box.started(1)
  await piped.does(`let n = 0; process.on('SIGINT', () => n++ || setTimeout(() => process.exit(40 + n), 300))`)
  terminal.press('C-c')
  await eventually(() => expect(isGone(piped.pid)).toBe(true))
  terminal.run('echo "exit $?"; handshake run claude --then claude --yes -- -p; echo "exit $?"')
  await terminal.shows('exit 41')

  const session = await (await box.started(2)).begins('Fix it')
  session.hitsLimit(HOUR)
  await terminal.shows('Ctrl-C stops waiting')
  terminal.press('C-c')
  await terminal.shows(new RegExp(`claude --resume ${session.id}.*exit 130`, 's'))
})

test('a headless agent that meets a limit and exits while there is no daemon is still followed', async () => {
  const box = withStandIns('claude', 'codex')
  const running = box.run(['run', 'claude', '--yes', '--', '-p', 'Fix it'])
  const claude = await box.started(1)
  const session = await claude.begins('Fix it')
  await box.json(['sync'])
  process.kill(daemonOf(box), 'SIGKILL')
  session.hitsLimit(HOUR)
  await claude.exits(1)
  await (await box.started(2)).exits(0)
  expect(await running).toMatchObject({ code: 0 })
})
