import { execFileSync } from 'node:child_process'
import { join } from 'node:path'
import { setTimeout } from 'node:timers/promises'
import { expect, onTestFinished } from 'vitest'
import { eventually } from '../../support/sandbox.ts'
import { scratchFolder } from '../../support/scratch.ts'
import type { Workbench } from './workbench.ts'

const SCREEN_TIMEOUT = 45_000
const PASTE_WINDOW = 500

export interface Terminal {
  /** Waits until the screen or its scrollback shows this, and gives all that they show. */
  shows(wanted: string | RegExp): Promise<string>
  /** Types a line and submits it. */
  enter(line: string): Promise<void>
  /** Presses keys by their tmux names, such as `Enter` and `C-o`. */
  press(...keys: string[]): Promise<void>
}

/** Runs a command in the project, in a tmux server of its own that ends with the test. */
export function openTerminal({ env, project }: Workbench, command: string[]): Terminal {
  const server = ['-u', '-f', '/dev/null', '-S', join(scratchFolder(), 's')]
  const tmux = (...args: string[]) =>
    execFileSync('tmux', [...server, ...args], { cwd: project, env, encoding: 'utf8' })
  tmux('set', '-g', 'remain-on-exit', 'on', ';', 'new-session', '-d', '-x', '140', '-y', '160', 'env', ...command)
  const programPid = Number(tmux('display', '-p', '#{pane_pid}'))
  const hasEnded = () => tmux('display', '-p', '#{pane_dead}').trim() === '1'

  // A mere hang-up would leave the agent writing to a home that is being removed.
  onTestFinished(async () => {
    if (programPid && !hasEnded()) process.kill(-programPid, 'SIGKILL')
    await eventually(() => expect(hasEnded()).toBe(true))
    tmux('kill-server')
  })

  const shows: Terminal['shows'] = (wanted) =>
    eventually(() => {
      const screen = tmux('capture-pane', '-p', '-J', '-S', '-').replace(/\s+\n/g, '\n')
      expect(screen, screen).toMatch(wanted)
      return screen
    }, SCREEN_TIMEOUT)

  const press: Terminal['press'] = async (...keys) => {
    for (const key of keys) {
      // A key that comes hard on the heels of other input is taken as part of a paste.
      await setTimeout(PASTE_WINDOW)
      tmux('send-keys', key)
    }
  }

  return {
    shows,
    press,
    async enter(line) {
      tmux('send-keys', '-l', line)
      await shows(line)
      await press('Enter')
    },
  }
}
