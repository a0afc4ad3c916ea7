import { execFile } from 'node:child_process'
import { readFileSync, rmSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import { fileURLToPath } from 'node:url'
import { promisify } from 'node:util'
import { family, signalAll, whenEnded } from '../../../packages/core/src/process-tree.ts'
import { subscribe } from '../drivers/claude-code.ts'
import { codex } from '../drivers/codex.ts'
import { openWorkbench } from './workbench.ts'

const HANDSHAKE = fileURLToPath(new URL('../../../bin/handshake.js', import.meta.url))
const KEY_PAUSE = 1000
const PATIENCE = 60_000

export type Stand = Awaited<ReturnType<typeof openStand>>

/** For scripts, which have no test runner: a workbench with Handshake set up for Claude Code and Codex, as a user has it. */
export async function openStand() {
  const bench = await openWorkbench()
  const { home, project, env, model } = bench
  subscribe(env)
  delete env.NODE_OPTIONS
  symlinkSync(HANDSHAKE, join(home, 'bin/handshake'))
  const call = async (program: string, ...args: string[]): Promise<string> =>
    (await promisify(execFile)(program, args, { cwd: project, env })).stdout
  const tmux = (...args: string[]) => call('tmux', '-u', '-f', '/dev/null', '-S', join(home, 'tmux'), ...args)

  /** Runs a command on a screen for as long as `watch` takes, which is called as the command starts. */
  async function onScreen<T>(command: string[], watch: () => Promise<T>): Promise<T> {
    const pane = ['sh', '-c', 'read line; exec "$@"', 'sh', ...command]
    const pid = Number(await tmux('new-session', '-d', '-x', '140', '-y', '50', '-P', '-F', '#{pane_pid}', ...pane))
    try {
      await tmux('send-keys', 'Enter')
      return await watch()
    } catch (error) {
      throw new Error(await tmux('capture-pane', '-p'), { cause: error })
    } finally {
      const all = family(pid)
      signalAll(all, 'SIGKILL')
      await whenEnded(all, PATIENCE)
    }
  }

  async function approveHooks(): Promise<void> {
    const deadline = Date.now() + PATIENCE
    while (!readFileSync(join(home, '.codex/config.toml'), 'utf8').includes('trusted_hash')) {
      if (Date.now() > deadline) throw new Error('Codex did not take the approval of its hooks.')
      const screen = await tmux('capture-pane', '-p')
      if (screen.includes('Trust all')) await tmux('send-keys', /› \d\. Trust all/.test(screen) ? 'Enter' : 'Down')
      await delay(KEY_PAUSE)
    }
  }

  await call('handshake', 'setup', '--yes', '--no-service', '--agent', 'claude-code', '--agent', 'codex')
  await onScreen([codex.executable, ...codex.screen.flags], approveHooks)
  return {
    ...bench,
    call,
    onScreen,
    async close() {
      model.close()
      await call('handshake', 'daemon', 'stop')
      rmSync(home, { recursive: true, force: true, maxRetries: 5 })
    },
  }
}
