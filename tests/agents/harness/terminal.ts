import { execFileSync } from 'node:child_process'
import { join } from 'node:path'
import { expect, onTestFinished } from 'vitest'
import { eventually } from '../../support/sandbox.ts'
import { scratchFolder } from '../../support/scratch.ts'
import type { Workbench } from './workbench.ts'

const SCREEN_TIMEOUT = 90_000

export interface Terminal {
  /** Waits until the screen or its scrollback shows this, and gives all that they show. */
  shows(wanted: string | RegExp): Promise<string>
  type(text: string): void
  /** Presses keys by their tmux names, such as `Enter` and `C-o`. */
  press(...keys: string[]): void
  /** Waits until the program has ended. */
  ended(): Promise<void>
}

/** Runs a command in the project, in a tmux server of its own that ends with the test. */
export function openTerminal({ env, project }: Workbench, command: string[]): Terminal {
  const server = ['-u', '-f', '/dev/null', '-S', join(scratchFolder(), 's')]
  const tmux = (...args: string[]) =>
    execFileSync('tmux', [...server, ...args], { cwd: project, env, encoding: 'utf8' })
  tmux('set', '-g', 'remain-on-exit', 'on', ';', 'new-session', '-d', '-x', '140', '-y', '160', 'env', ...command)
  onTestFinished(() => void tmux('kill-server'))

  return {
    shows: (wanted) =>
      eventually(() => {
        const screen = tmux('capture-pane', '-p', '-J', '-S', '-')
          .replace(/ +$/gm, '')
          .replace(/\n{3,}/g, '\n\n')
        expect(screen, screen).toMatch(wanted)
        return screen
      }, SCREEN_TIMEOUT),
    type: (text) => void tmux('send-keys', '-l', text),
    press: (...keys) => void tmux('send-keys', ...keys),
    ended: () => eventually(() => expect(tmux('display', '-p', '#{pane_dead}').trim()).toBe('1')),
  }
}
