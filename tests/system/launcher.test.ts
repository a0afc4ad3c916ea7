import { chmodSync, cpSync, existsSync, linkSync, mkdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { findExecutable } from '../../packages/core/src/environment.ts'
import { claudeTranscript } from '../support/claude-transcript.ts'
import { endProcess, eventually, HANDSHAKE, runProgram, sandbox } from '../support/sandbox.ts'
import { put } from '../support/scratch.ts'

const ROOT = join(HANDSHAKE, '../..')
const QUIET = { code: 0, stdout: '', stderr: '' }

/** A home in which Node, and perhaps Handshake with it, is installed as a version manager does it. */
function machine() {
  const box = sandbox()
  box.program('claude')
  const at = (path) => join(box.home, path)
  const folderOf = (version) => at(`it's my/node/v${version}`)
  const bare = { HOME: box.home, HANDSHAKE_ADDR: box.env.HANDSHAKE_ADDR, PATH: at('bin') }
  const hookOn = (event) => JSON.parse(readFileSync(at('.claude/settings.json'), 'utf8')).hooks[event][0].hooks[0]

  return {
    ...box,
    at,
    bare,
    folderOf,
    launcher: at('.handshake/launcher.sh'),
    installNode(version) {
      const node = join(folderOf(version), 'bin/node')
      mkdirSync(dirname(node), { recursive: true })
      // Node sees through a symlink.
      try {
        linkSync(process.execPath, node)
      } catch {
        cpSync(process.execPath, node)
      }
      return node
    },
    installHandshake(folder) {
      for (const part of ['bin', 'dist']) cpSync(join(ROOT, part), join(folder, part), { recursive: true })
      symlinkSync(join(ROOT, 'node_modules'), join(folder, 'node_modules'))
      return join(folder, 'bin/handshake.js')
    },
    async setUpWith(node, script = HANDSHAKE) {
      expect(await runProgram(node, [script, 'setup', '--yes'], { env: box.env })).toMatchObject({ code: 0 })
      await endProcess(box.daemon().pid)
    },
    /** Runs the installed hook as an agent does, with no Node on PATH. */
    fire(event, { shell = '/bin/sh', id = '0199aaaa-0000-7000-8000-000000000099', env = {} } = {}) {
      const input = JSON.stringify({ session_id: id, hook_event_name: event, cwd: box.project })
      return runProgram(shell, ['-c', hookOn(event).command], { env: { ...bare, ...env }, input })
    },
    lastHookAt: async () => (await (await box.http('/api/v1/agents')).json())[0].lastHookAt,
  }
}

describe('after an upgrade has removed the Node that setup ran on', () => {
  async function upgraded({ withHandshake = false } = {}) {
    const box = machine()
    const install = (version) => [
      box.installNode(version),
      withHandshake ? box.installHandshake(join(box.folderOf(version), 'lib/node_modules/handshake')) : HANDSHAKE,
    ]
    await box.setUpWith(...install('20.19.0'))
    rmSync(box.folderOf('20.19.0'), { recursive: true })
    chmodSync(put(join(box.folderOf('18.0.0'), 'bin/node'), '#!/bin/sh\nexit 1\n'), 0o755)
    const [node] = install('20.20.1')
    return { ...box, node }
  }

  test.each([
    ['alone, as Homebrew does', false],
    ['with its global packages, as nvm does', true],
  ])('%s, a hook starts the daemon and the session is saved', async (_, withHandshake) => {
    const box = await upgraded({ withHandshake })
    const settings = readFileSync(box.at('.claude/settings.json'), 'utf8')
    const transcript = claudeTranscript(box.home, box.project)
    transcript.turn('fix login', 'fixed')

    expect(await box.fire('Stop', { id: transcript.id })).toEqual(QUIET)
    await eventually(() => expect(box.daemon()).toBeDefined())
    await eventually(async () => expect(await box.lastHookAt()).not.toBeNull())
    expect(await box.json(['list'])).toMatchObject([{ title: 'fix login' }])
    expect(readFileSync(box.launcher, 'utf8')).toMatch(/^node=.*v20\.20\.1/m)
    expect(readFileSync(box.at('.claude/settings.json'), 'utf8')).toBe(settings)
  })

  test('the MCP server answers', async () => {
    const box = await upgraded()
    const { command, args } = JSON.parse(readFileSync(box.at('.claude.json'), 'utf8')).mcpServers.handshake
    const script = `{ echo '{"jsonrpc":"2.0","id":1,"method":"tools/list"}'; until [ -s answer ]; do sleep 0.1; done; } |
      PATH= "$@" >answer`
    await runProgram('/bin/sh', ['-c', script, 'sh', command, ...args], { cwd: box.home, env: box.env })
    expect(readFileSync(box.at('answer'), 'utf8')).toContain('list_sessions')
  })

  test("the service's command becomes the daemon, and gives its exit code", async () => {
    const box = await upgraded()
    const service = () => runProgram('/bin/sh', [box.launcher, 'daemon'], { env: box.bare })
    const first = service()
    await eventually(() => expect(box.daemon()).toBeDefined())
    expect(await service()).toMatchObject({ code: 3 })
    await endProcess(box.daemon().pid, 'SIGTERM')
    expect(await first).toEqual(QUIET)
  })
})

test('a Node that is there but no longer starts is replaced too', async () => {
  const box = machine()
  const node = box.installNode('20.19.0')
  await box.setUpWith(node)
  rmSync(node)
  chmodSync(put(node, '#!/bin/sh\necho "Library not loaded" >&2; exit 134\n'), 0o755)
  expect(await box.fire('Stop', { env: { PATH: box.env.PATH } })).toEqual(QUIET)
  await eventually(() => expect(box.daemon()).toBeDefined())
})

test('hooks work in each shell that an agent may run them with, whatever NODE_OPTIONS a project sets', async () => {
  const box = machine()
  await box.json(['setup', '--yes'])
  for (const name of ['sh', 'bash', 'zsh', 'fish']) {
    const before = await box.lastHookAt()
    const options = { shell: findExecutable(name, process.env), env: { NODE_OPTIONS: '--require ./missing.js' } }
    expect(await box.fire('Stop', options), name).toMatchObject({ code: 0, stdout: '' })
    await eventually(async () => expect(await box.lastHookAt(), name).not.toBe(before))
  }
})

test('hooks of another copy of Handshake are a warning. Once it is gone, each new session and doctor say so', async () => {
  const box = machine()
  await box.setUpWith(process.execPath, box.installHandshake(box.at('copy')))
  expect((await box.json(['doctor'])).daemon.findings).toMatchObject([{ severity: 'warning' }])

  rmSync(box.at('copy'), { recursive: true })
  expect(await box.fire('Stop')).toEqual(QUIET)
  const { stdout, ...rest } = await box.fire('SessionStart')
  expect(rest).toEqual({ code: 0, stderr: '' })
  expect(JSON.parse(stdout)).toEqual({ systemMessage: expect.stringMatching(/^\[Handshake] Sessions are not being/) })
  expect(await box.run(['doctor'])).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('cannot start Handshake'),
  })

  await box.json(['daemon', 'stop'])
  expect(await box.json(['doctor'])).toMatchObject({ ok: true, daemon: { findings: [] } })
})

test('when SQLite was compiled for another Node, a new session says so, and doctor says what to do', async () => {
  const box = machine()
  const script = box.installHandshake(box.at('copy'))
  await box.setUpWith(process.execPath, script)
  const modules = box.at('copy/node_modules')
  rmSync(modules)
  put(join(modules, 'better-sqlite3/index.js'), "module.exports = function () { require('./binding.node') }")
  put(join(modules, 'better-sqlite3/binding.node'), 'for another Node')

  expect(await box.fire('Stop')).toEqual(QUIET)
  await eventually(() => expect(existsSync(box.at('.handshake/logs/startup-error.json'))).toBe(true))
  expect((await box.fire('SessionStart')).stdout).toContain('handshake doctor')
  expect(await runProgram(process.execPath, [script, 'doctor'], { env: box.env })).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('npm rebuild better-sqlite3'),
  })

  rmSync(modules, { recursive: true })
  symlinkSync(join(ROOT, 'node_modules'), modules)
  await box.fire('Stop')
  await eventually(() => expect(box.daemon()).toBeDefined())
  await eventually(async () => expect(await box.fire('SessionStart')).toEqual(QUIET))
})

test('with the home deleted hooks are quiet, and work again once a command has run', async () => {
  const box = machine()
  await box.setUpWith(process.execPath)
  rmSync(box.at('.handshake'), { recursive: true })
  expect(await box.fire('SessionStart')).toEqual(QUIET)
  await box.json(['list'])
  await box.fire('Stop')
  await eventually(async () => expect(await box.lastHookAt()).not.toBeNull())
})
