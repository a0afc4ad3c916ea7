import { execFileSync, spawnSync } from 'node:child_process'
import { closeSync, constants, openSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout } from 'node:timers/promises'
import { expect, onTestFinished } from 'vitest'
import { family, signalAll } from '../../../packages/core/src/process-tree.ts'
import { eventually } from '../../support/sandbox.ts'
import { scratchFolder } from '../../support/scratch.ts'
import type { Workbench } from './workbench.ts'

const SCREEN_TIMEOUT = 120_000
/** A key that comes this soon after other input is taken as part of a paste. A longer gap never does harm. */
const PASTE_WINDOW = 300
/** A key that was read this long ago, and has had no effect, was dropped. */
const DROPPED_AFTER = 5000
const MODES = '#{?alternate_on,alternate-screen,} #{?mouse_any_flag,mouse,} #{?cursor_flag,,hidden-cursor}'

export interface Terminal {
  /** Waits until the screen or its scrollback shows this, and gives all that they show. */
  shows(wanted: string | RegExp): Promise<string>
  /** What the screen shows now, without its scrollback. */
  now(): string
  /** The modes that a full-screen program switches on, and that are on. */
  modes(): string[]
  /** Types a line and submits it. */
  enter(line: string): Promise<void>
  /** Types a command such as `/resume`, and waits until the agent's menu offers it. Until then it counts as unknown. */
  typeCommand(command: string): Promise<void>
  /** Presses keys by their tmux names, such as `Enter` and `C-o`, each once the agent has read the one before. */
  press(...keys: string[]): Promise<void>
  /** For keys that may be pressed twice, on a view that is drawn before it listens and gives no sign when it does. */
  pressUntil(wanted: string | RegExp, ...keys: string[]): Promise<void>
  /** Kills the program. */
  close(): Promise<void>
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
  async function close(): Promise<void> {
    if (programPid && !hasEnded()) signalAll(family(programPid), 'SIGKILL')
    await eventually(() => expect(hasEnded()).toBe(true))
  }
  onTestFinished(async () => {
    await close()
    tmux('kill-server')
  })

  const tty = tmux('display', '-p', '#{pane_tty}').trim()
  const screen = () => tmux('capture-pane', '-p', '-J', '-S', '-').replace(/\s+\n/g, '\n')

  function expectOnScreen(wanted: string | RegExp): string {
    const seen = screen()
    expect(seen, seen).toMatch(wanted)
    return seen
  }
  const shows: Terminal['shows'] = (wanted) => eventually(() => expectOnScreen(wanted), SCREEN_TIMEOUT)
  const listens = () => eventually(() => expect(awaitsKeys(tty), screen()).toBe(true), SCREEN_TIMEOUT)

  async function send(...input: string[]): Promise<void> {
    await listens()
    await setTimeout(PASTE_WINDOW)
    tmux('send-keys', ...input)
    await listens()
  }

  const press: Terminal['press'] = async (...keys) => {
    for (const key of keys) await send(key)
  }

  /** Waits for something to be on the screen, and presses these keys whenever it has been missing for long. */
  async function insistOn(wanted: string | RegExp, keys: string[]): Promise<void> {
    await eventually(
      () =>
        eventually(() => expectOnScreen(wanted), DROPPED_AFTER).catch(async (error) => {
          await press(...keys)
          throw error
        }),
      SCREEN_TIMEOUT,
    )
  }

  return {
    shows,
    close,
    press,
    now: () => tmux('capture-pane', '-p', '-J').replace(/\s+\n/g, '\n'),
    modes: () => tmux('display', '-p', MODES).match(/\S+/g) ?? [],
    async enter(line) {
      await send('-l', line)
      await shows(line)
      await press('Enter')
    },
    async typeCommand(command) {
      await send('-l', command)
      // Its name, then its arguments or a column of descriptions. Some menus are only filled as a key is typed.
      await insistOn(new RegExp(`${command.slice(1)}( {2,}\\w| +\\[)`), ['BSpace', command.slice(-1)])
    },
    async pressUntil(wanted, ...keys) {
      await press(...keys)
      await insistOn(wanted, keys)
    },
  }
}

/**
 * Whether a program has taken over a terminal and read all its input. Before that, the terminal itself echoes what is
 * typed and turns Enter into a line feed, or the program gets several keys at once and takes them for a paste.
 */
function awaitsKeys(tty: string): boolean {
  const input = openSync(tty, constants.O_RDONLY | constants.O_NOCTTY)
  try {
    // With no time to wait, `read` only looks whether there is input.
    const check = '[[ $(/bin/stty -a) == *-icanon* ]] && ! read -t 0'
    return spawnSync('bash', ['-c', check], { stdio: [input, 'ignore', 'ignore'] }).status === 0
  } finally {
    closeSync(input)
  }
}
