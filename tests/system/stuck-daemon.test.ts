import { spawn } from 'node:child_process'
import { existsSync, rmSync } from 'node:fs'
import { createServer } from 'node:net'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { locateHome } from '../../packages/core/src/home.ts'
import { describe } from '../../packages/core/src/processes.ts'
import { claudeTranscript } from '../support/claude-transcript.ts'
import { ownDaemon } from '../support/own-daemon.ts'
import { eventually, HANDSHAKE, sandbox } from '../support/sandbox.ts'
import { put } from '../support/scratch.ts'

const naming = (pid) => expect.stringMatching(new RegExp(`pid ${pid}\\) is not answering.*daemon stop`, 's'))

async function wedged() {
  const box = sandbox()
  const daemon = ownDaemon(box, 'wedge.cjs')
  await daemon.sync()
  daemon.child.kill('SIGUSR2')
  const wedge = join(box.home, 'wedge')
  await eventually(() => expect(existsSync(wedge)).toBe(true))
  return { box, child: daemon.child, release: () => rmSync(wedge) }
}

test('a suspended `serve` is named by every command and ended by `daemon stop`, with nothing lost', async () => {
  const box = sandbox()
  const serve = spawn(process.execPath, [HANDSHAKE, 'serve'], { env: box.env, detached: true, stdio: 'ignore' })
  onTestFinished(() => void serve.kill('SIGKILL'))
  const { pid } = await eventually(() => box.daemon() ?? expect.fail('It has not started.'))
  process.kill(-serve.pid, 'SIGSTOP')
  const transcript = claudeTranscript(box.home, box.project)
  transcript.turn('said meanwhile', 'done')

  expect(await box.run(['hook', 'claude'], { input: transcript.hook('Stop') })).toMatchObject({ code: 0 })
  expect(await box.run(['list'])).toMatchObject({ code: 1, stderr: naming(pid) })
  expect(await box.run(['daemon', 'status'])).toMatchObject({ stdout: naming(pid) })
  expect(await box.json(['daemon', 'status'])).toMatchObject({
    running: true,
    answering: false,
    state: 'suspended',
    pid,
  })
  expect((await box.run(['statusline'])).stdout).toBe('Handshake is not answering\n')
  const { stdout } = await box.run(['doctor'])
  expect([stdout, stdout.includes('not running')]).toEqual([naming(pid), false])

  const bridge = spawn(process.execPath, [HANDSHAKE, 'mcp'], { env: box.env })
  onTestFinished(() => void bridge.kill())
  bridge.stdin.write('{"jsonrpc":"2.0","id":1,"method":"ping"}\n')
  expect(await new Promise((resolve) => bridge.stdout.setEncoding('utf8').once('data', resolve))).toEqual(naming(pid))

  expect((await box.run(['daemon', 'stop'])).stdout).toBe('The daemon has stopped.\n')
  expect(describe(pid)).toBeUndefined()
  await box.json(['sync'])
  expect(await box.json(['list'])).toMatchObject([{ title: 'said meanwhile' }])
})

test('a daemon whose event loop hangs is named, and killed', async () => {
  const { box, child } = await wedged()
  const [list, status] = await Promise.all([box.run(['list']), box.json(['daemon', 'status'])])
  expect([list, status]).toMatchObject([{ code: 1, stderr: naming(child.pid) }, { state: 'stuck' }])
  await box.json(['daemon', 'stop'])
  await eventually(() => expect(child.signalCode).toBe('SIGKILL'))
  expect(await box.json(['list'])).toEqual([])
})

test('a daemon that is silent for work that it announced is waited for', async () => {
  const { box, child, release } = await wedged()
  put(locateHome(box.env).busy, '')
  const list = box.json(['list'])
  expect(await box.json(['daemon', 'status'])).toMatchObject({ running: true, state: 'busy', pid: child.pid })
  release()
  expect([await list, box.daemon().pid]).toEqual([[], child.pid])
})

test('a daemon that has no address yet is busy, or else suspended', async () => {
  const box = sandbox()
  const { pid } = await box.json(['daemon', 'start'])
  onTestFinished(() => void (describe(pid) && process.kill(pid, 'SIGKILL')))
  rmSync(locateHome(box.env).daemonFile)
  expect(await box.json(['daemon', 'status'])).toMatchObject({ state: 'busy', pid })
  process.kill(pid, 'SIGSTOP')
  expect(await box.run(['list'])).toMatchObject({ code: 1, stderr: naming(pid) })
  await box.json(['daemon', 'stop'])
  expect(describe(pid)).toBeUndefined()
})

test('a request that is under way fails when the daemon is suspended', async () => {
  const box = sandbox()
  claudeTranscript(box.home, box.project, { at: () => Date.now() - 86_400_000 }).turn('go', 'done')
  box.program('git', '#!/bin/sh\n[ -e "$HOME/armed" ] && kill -STOP $PPID\nexit 1\n')
  await box.json(['sync'])
  put(join(box.home, 'armed'), '')
  expect(await box.run(['checkpoint'])).toMatchObject({ code: 1, stderr: naming(box.daemon().pid) })
})

test("a silent port and a pid that is now another home's daemon are not taken for ours", async () => {
  const [box, other] = [sandbox(), sandbox()]
  const { pid } = await other.json(['daemon', 'start'])
  const silent = createServer()
  await new Promise((resolve) => silent.listen(0, '127.0.0.1', resolve))
  onTestFinished(() => void silent.close())
  put(locateHome(box.env).daemonFile, JSON.stringify({ pid, url: `http://127.0.0.1:${silent.address().port}` }))
  put(locateHome(box.env).holder, JSON.stringify({ pid, started: 'before the reboot' }))
  expect((await box.run(['daemon', 'stop'])).stdout).toBe('The daemon is not running.\n')
  expect(await other.json(['daemon', 'status'])).toMatchObject({ state: 'answering', pid })
})

test("after a kill, `list` gives no token to whoever has the daemon's port and pid", async () => {
  const box = sandbox()
  const { pid } = await box.json(['daemon', 'start'])
  const record = box.daemon()
  process.kill(pid, 'SIGKILL')
  await eventually(() => expect(describe(pid)).toBeUndefined())
  let heard = ''
  const stranger = createServer((socket) =>
    socket.on('data', (text) => {
      heard += text
      socket.end()
    }),
  )
  await new Promise((resolve) => stranger.listen(0, '127.0.0.1', resolve))
  onTestFinished(() => void stranger.close())
  const url = `http://127.0.0.1:${stranger.address().port}`
  put(locateHome(box.env).daemonFile, JSON.stringify({ ...record, pid: process.pid, url }))

  expect(await box.run(['list'])).toMatchObject({ code: 0 })
  expect([heard.startsWith('GET /health'), /authorization/i.test(heard)]).toEqual([true, false])
})
