import { execFileSync, spawn } from 'node:child_process'
import { chmodSync, mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { expect, onTestFinished } from 'vitest'
import { isAlive, readToken, recordedDaemon } from '../../packages/core/src/daemon-process.ts'
import { locateHome } from '../../packages/core/src/home.ts'
import { ancestry } from '../../packages/core/src/processes.ts'
import { cleanEnvironment, put, scratchFolder } from './scratch.ts'

export const HANDSHAKE = fileURLToPath(new URL('../../bin/handshake.js', import.meta.url))

export interface RunOptions {
  cwd?: string
  env?: Record<string, string | undefined>
  input?: string
}

export type Sandbox = ReturnType<typeof sandbox>

/** A scratch home with a git project in it, and the built `handshake` to run there. Its daemon ends with the test. */
export function sandbox() {
  const home = scratchFolder()
  const project = join(home, 'app')
  const bin = join(home, 'bin')
  const env = cleanEnvironment(home)
  env.PATH = `${bin}:${env.PATH}`
  mkdirSync(project)

  const git = (...args: string[]) => execFileSync('git', args, { cwd: project, env, encoding: 'utf8', stdio: 'pipe' })
  git('init', '-q', '-b', 'main')

  const run = (args: string[], options: RunOptions = {}) =>
    runProgram(process.execPath, [HANDSHAKE, ...args], { cwd: project, ...options, env: { ...env, ...options.env } })

  const daemon = () => recordedDaemon(locateHome(env))
  onTestFinished(() => discardProcess(daemon()?.pid))

  return {
    home,
    project,
    env,
    git,
    run,
    daemon,
    /** Runs a command that must succeed, with --json, and gives its value. */
    async json(args: string[], options?: RunOptions) {
      const result = await run([...args, '--json'], options)
      expect(result, result.stderr).toMatchObject({ code: 0 })
      return JSON.parse(result.stdout)
    },
    /** Calls the daemon with its token: a GET, or a POST when there is a body. */
    async http(path: string, body?: unknown) {
      if (!daemon()) await run(['daemon', 'start'])
      const headers = { authorization: `Bearer ${readToken(locateHome(env))}` }
      return fetch(daemon()?.url + path, { headers, method: body ? 'POST' : 'GET', body: JSON.stringify(body) })
    },
    /** Puts a stand-in program on the sandbox's PATH. */
    program(name: string, script = '#!/bin/sh\n') {
      chmodSync(put(join(bin, name), script), 0o755)
    },
  }
}

export function runProgram(program: string, args: string[], { cwd, env, input }: RunOptions) {
  return new Promise<{ code: number | null; stdout: string; stderr: string }>((resolve, reject) => {
    const child = spawn(program, args, { cwd, env })
    const output = { stdout: '', stderr: '' }
    for (const stream of ['stdout', 'stderr'] as const) {
      child[stream].setEncoding('utf8').on('data', (text) => {
        output[stream] += text
      })
    }
    child.on('error', reject).on('close', (code) => resolve({ code, ...output }))
    // A program may exit without reading its input.
    child.stdin.on('error', () => {}).end(input)
  })
}

/** Does not wait for the dead process to be reaped, which a container may do only every second or two. */
async function discardProcess(pid: number | undefined) {
  if (pid === undefined || !isAlive(pid)) return
  process.kill(pid, 'SIGKILL')
  await eventually(() => expect(ancestry(pid).next().done).toBe(true))
}

export async function endProcess(pid: number | undefined, signal: NodeJS.Signals = 'SIGKILL') {
  if (pid === undefined || !isAlive(pid)) return
  process.kill(pid, signal)
  await eventually(() => expect(isAlive(pid)).toBe(false))
}

/** Retries an assertion until it holds, ever less often: many run a command, which takes a core from what they wait for. */
export async function eventually<T>(check: () => T | Promise<T>, timeout = 30_000): Promise<T> {
  const deadline = Date.now() + timeout
  for (let pause = 25; ; pause = Math.min(1.5 * pause, 400)) {
    try {
      return await check()
    } catch (error) {
      if (Date.now() > deadline) throw error
      await new Promise((resolve) => setTimeout(resolve, pause))
    }
  }
}
