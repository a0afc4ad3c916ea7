// What the tests of `handshake run` share: a user's shell, and a task that passes from agent to agent.
import { execFileSync } from 'node:child_process'
import { symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'vitest'
import { recordedDaemon } from '../../../packages/core/src/daemon-process.ts'
import { locateHome } from '../../../packages/core/src/home.ts'
import { CONTINUE_PROMPT } from '../../../packages/daemon/src/model/marks.ts'
import { HANDSHAKE } from '../../support/sandbox.ts'
import { subscribe } from '../drivers/claude-code.ts'
import { codex } from '../drivers/codex.ts'
import { agentOf, type Driver } from '../drivers/driver.ts'
import { HOUR } from '../model/dialect.ts'
import type { Step } from '../model/script.ts'
import { type Desk, deskForTest, type Received, receivedIn } from './desk.ts'
import { openTerminal, type Terminal } from './terminal.ts'
import { trustCodexHooks } from './trust.ts'

export const TASK = 'Rename the greeting everywhere'
export const DONE = 'The greeting is renamed.'
export const LONG_LIMIT = { limitFor: 2 * HOUR }

/** A desk that is set up for these agents, with `handshake` on its PATH. */
export async function deskWith(...agents: Driver[]): Promise<Desk> {
  const desk = await deskForTest()
  subscribe(desk.env)
  symlinkSync(HANDSHAKE, join(desk.home, 'bin/handshake'))
  for (const driver of agents) desk.use(driver)
  await desk.setUp()
  if (agents.includes(codex)) await trustCodexHooks(desk)
  return desk
}

/** An interactive shell, at which this line has been entered. */
export async function shellWith(desk: Desk, line: string): Promise<Terminal> {
  const shell = openTerminal(desk, ['PS1=[exit $?] ', 'bash', '--norc', '--noprofile'])
  await shell.enter(line)
  return shell
}

/** Waits for the shell's prompt, and checks that the terminal is as the shell left it. */
export async function expectPrompt(shell: Terminal, exitCode: number): Promise<void> {
  await shell.shows(new RegExp(`\\[exit ${exitCode}\\]\\s*$`))
  expect(shell.modes()).toEqual([])
  await shell.enter('/bin/stty -a')
  const settings = (await shell.shows(/icanon[\s\S]*\[exit 0\]/)).split(/\s+/)
  expect(settings).toEqual(expect.arrayContaining(['icanon', 'echo', 'isig', 'opost', 'icrnl']))
}

/** One step of the task. Its command puts the result together, so that finding that proves that it arrived. */
export function workBy({ name, tools }: Driver): Step {
  return { say: `This is ${name} at work.`, calls: [tools.shell(`printf 'found-by-%s\\n' ${name}`)] }
}

/** What an agent's model was first sent about a task, from a time on. */
export function firstSent({ model }: Desk, driver: Driver, { task = TASK, since = 0 } = {}): Received {
  return receivedIn(
    model.prompts.find(
      ({ account, time, offersTools, entries }) =>
        account === agentOf(driver) &&
        time >= since &&
        offersTools &&
        entries.some(({ kind }) => kind === 'result') &&
        entries.some(({ kind, text }) => kind === 'user' && text.includes(task)),
    ),
  )
}

/** Checks that a model was given the request, the work of the agents before it, and the reason why that stopped. */
export function expectHandedOver(received: Received, ...earlier: Driver[]): void {
  expect(received.user).toContain(`A usage limit in ${earlier.map(agentOf).at(-1)} cut the work off`)
  expect(received.user).toContain(`The request in progress:\n\n> ${TASK}`)
  expect(received.user).toContain(CONTINUE_PROMPT)
  for (const { name } of earlier) {
    expect(received.assistant).toContain(`This is ${name} at work.`)
    expect(received.result).toContain(`found-by-${name}`)
  }
}

/** The live processes that have the desk's home, also those that left their parent, apart from Handshake's own. */
export function processesAt({ home, env }: Desk): string[] {
  const daemon = String(recordedDaemon(locateHome(env))?.pid)
  return execFileSync('ps', ['axeww', '-o', 'pid=,ppid=,stat=,command='], { encoding: 'utf8', maxBuffer: 1e8 })
    .split('\n')
    .filter((line) => `${line} `.includes(` HOME=${home} `) && !line.includes('/handshake run '))
    .map((line) => line.trim().split(/\s+/))
    .filter(([pid, parent, state]) => pid !== daemon && parent !== daemon && !state?.startsWith('Z'))
    .map(([pid, , , program]) => `${pid} ${program}`)
}
