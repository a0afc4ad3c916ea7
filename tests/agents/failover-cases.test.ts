import { spawnSync } from 'node:child_process'
import { describe, expect, onTestFinished, test } from 'vitest'
import { eventually } from '../support/sandbox.ts'
import { scratchFolder } from '../support/scratch.ts'
import { IS_LONG_RUN } from '../support/slice.ts'
import { claudeCode } from './drivers/claude-code.ts'
import { codex } from './drivers/codex.ts'
import { copilot } from './drivers/copilot.ts'
import { agentOf, type Driver } from './drivers/driver.ts'
import { gemini } from './drivers/gemini.ts'
import { drivers, quickRing, ring } from './drivers/index.ts'
import { kilo } from './drivers/kilo.ts'
import { opencode } from './drivers/opencode.ts'
import { opencode2 } from './drivers/opencode2.ts'
import { pi } from './drivers/pi.ts'
import { qwen } from './drivers/qwen.ts'
import { type Desk, receivedIn } from './harness/desk.ts'
import {
  DONE,
  deskWith,
  expectHandedOver,
  expectPrompt,
  firstSent,
  LONG_LIMIT,
  processesAt,
  shellWith,
  TASK,
  workBy,
} from './harness/relay.ts'
import type { Terminal } from './harness/terminal.ts'
import { HOUR } from './model/dialect.ts'

const OTHER_TASK = 'Say hello'
const OTHER_ANSWER = 'Hello there.'

const otherThan = (driver: Driver): Driver => (driver === claudeCode ? codex : claudeCode)

/** Starts an agent through `handshake run`, and waits until it takes input. */
async function runOn(desk: Desk, source: Driver, target: Driver, flags = ['--yes']): Promise<Terminal> {
  const own = source === gemini ? ['--', '--allowed-tools', 'run_shell_command'] : []
  const words = ['handshake run', source.executable, '--then', agentOf(target), ...flags, ...own]
  const shell = await shellWith(desk, words.join(' '))
  await shell.shows(source.screen.ready)
  return shell
}

/** OpenCode 2 drops an Enter that comes too soon after its start, and gives no sign of when it would take one. */
async function giveTask(shell: Terminal, driver: Driver): Promise<void> {
  await shell.enter(TASK)
  if (driver === opencode2) await shell.pressUntil(new RegExp(`esc interrupt|at work|${DONE}`), 'Enter')
}

async function staged(source: Driver, target: Driver): Promise<Desk> {
  const desk = await deskWith(source, target)
  desk.model.script.on(TASK, workBy(source), LONG_LIMIT, { say: DONE })
  desk.model.script.on(OTHER_TASK, { say: OTHER_ANSWER })
  return desk
}

describe.runIf(IS_LONG_RUN)('handshake run', () => {
  test.for(ring)('goes from $source.name to the full screen of $target.name', async ({ source, target }) => {
    const desk = await staged(source, target)
    const shell = await runOn(desk, source, target)
    const programs = processesAt(desk).filter((each) => !/tmux|bash/.test(each))
    expect(programs).not.toEqual([])
    await giveTask(shell, source)
    if (source === gemini) {
      await shell.shows(/\d\. Stop/)
      await shell.pressUntil(/● \d\. Stop/, 'Up')
      await shell.press('Enter')
    }
    await shell.shows(DONE)
    await eventually(() => expect(shell.now()).toMatch(target.screen.ready))

    expect(desk.model.refusals).toEqual([])
    expectHandedOver(firstSent(desk, target), source)
    expect(processesAt(desk).filter((each) => programs.includes(each))).toEqual([])
    // Qwen Code shows its prompt during a turn too, and a key that ends it would then cancel the turn.
    await eventually(() => expect(shell.now()).not.toContain('esc to cancel'))
    await (target === qwen ? shell.enter('/quit') : shell.press('C-d'))
    if (target === gemini || target === claudeCode) await shell.press('C-d')
    await expectPrompt(shell, 0)
  })

  test.for([codex, opencode, pi, copilot, qwen, kilo, opencode2])('goes on headless after $name', async (source) => {
    const desk = await staged(source, claudeCode)
    const command = ['handshake', 'run', source.executable, '--then', 'claude', '--yes', '--', ...source.start(TASK)]
    const shell = await shellWith(desk, command.map((word) => `'${word}'`).join(' '))
    await shell.shows(DONE)
    await expectPrompt(shell, 0)
    expectHandedOver(firstSent(desk, claudeCode), source)
  })

  test.for([opencode, gemini, pi, copilot, qwen, kilo, opencode2])(
    'lets $name retry through a throttle',
    async (source) => {
      const desk = await staged(source, claudeCode)
      desk.model.script.on(TASK, 'throttle', 'throttle', 'throttle', { say: DONE })
      const shell = await runOn(desk, source, claudeCode)
      await giveTask(shell, source)
      await shell.shows(DONE)
      expect(desk.model.prompts.map(({ account }) => account)).not.toContain(claudeCode.name)
    },
  )

  test('passes the request on through agents that are limited before they say anything', async () => {
    const desk = await deskWith(claudeCode, codex, pi, opencode)
    for (const { name } of [claudeCode, codex, pi])
      desk.model.resets.set(name, 1000 * Math.ceil((Date.now() + HOUR) / 1000))
    desk.model.script.on(TASK, { say: DONE })
    const shell = await shellWith(desk, `handshake run claude --then codex,pi,opencode --yes -- '${TASK}'`)
    await shell.shows(DONE)
    const { user } = receivedIn(desk.model.prompts.findLast(({ offersTools }) => offersTools))
    expect(user).toContain(`The request in progress:\n\n> ${TASK}`)
    expect(desk.model.refusals).toEqual([])
  })

  test.for(quickRing)('follows $source.name across /clear', async ({ source, target }) => {
    const desk = await staged(source, target)
    const shell = await runOn(desk, source, target)
    await shell.enter(OTHER_TASK)
    await shell.shows(OTHER_ANSWER)
    await shell.typeCommand('/clear')
    await shell.press('Enter')
    await eventually(() => expect(shell.now()).not.toContain(OTHER_ANSWER))
    await shell.enter(TASK)
    await shell.shows(DONE)

    expectHandedOver(firstSent(desk, target), source)
    expect(firstSent(desk, target).assistant).not.toContain(OTHER_ANSWER)
  })

  test.for(quickRing)('follows $source.name across /resume', async ({ source, target }) => {
    const desk = await staged(source, target)
    const nativeId = await desk.start(source, OTHER_TASK)
    const shell = await runOn(desk, source, target)
    await shell.enter(`/resume ${nativeId}`)
    await shell.shows(OTHER_ANSWER)
    await shell.enter(TASK)
    await shell.shows(DONE)

    expectHandedOver(firstSent(desk, target), source)
    expect(firstSent(desk, target).assistant).toContain(OTHER_ANSWER)
  })

  test.for(quickRing)('leaves another run of $source.name in the folder alone', async ({ source, target }) => {
    const desk = await staged(source, target)
    const limited = await runOn(desk, source, target)
    const other = await runOn(desk, source, target)
    await other.enter(OTHER_TASK)
    await other.shows(OTHER_ANSWER)
    await limited.enter(TASK)
    await limited.shows(DONE)
    expect(firstSent(desk, target).assistant).not.toContain(OTHER_ANSWER)

    desk.model.resets.clear()
    desk.model.script.on('Thank you', { say: 'You are welcome.' })
    await other.enter('Thank you')
    await other.shows('You are welcome.')
    expect(desk.model.prompts.findLast(({ offersTools }) => offersTools)?.account).toBe(agentOf(source))
  })

  // Qwen Code takes the key for undo.
  const suspending = drivers.filter((driver) => driver !== qwen)
  test.for(suspending)('lets Ctrl-Z suspend $name, and still switches after fg', async (source) => {
    const target = otherThan(source)
    const desk = await staged(source, target)
    const shell = await runOn(desk, source, target)
    await shell.press('C-z')
    if (source === gemini) await shell.press('C-z')
    await shell.shows(/Stopped +handshake run/)
    await shell.enter('fg')
    await giveTask(shell, source)
    await shell.shows(source === gemini ? /\d\. Stop/ : DONE)
  })

  test('asks first without --yes, and Enter agrees', async () => {
    const desk = await staged(claudeCode, codex)
    const shell = await runOn(desk, claudeCode, codex, [])
    await shell.enter(TASK)
    await shell.shows(/Carry on in Codex\?/)
    expect(firstSent(desk, codex).all).toBe('')
    await shell.press('Enter')
    await shell.shows(DONE)
    expectHandedOver(firstSent(desk, codex), claudeCode)
  })

  test('works in a lane, which then shows the next agent', async () => {
    const desk = await staged(claudeCode, codex)
    desk.env.TMUX_TMPDIR = scratchFolder()
    onTestFinished(() => void spawnSync('tmux', ['kill-server'], { env: desk.env }))
    await desk.handshake('new', '-n', 'greeting', '-t', claudeCode.name, '--then', 'codex', '--prompt', TASK, '--json')
    await eventually(async () => expect(await desk.handshake('show', 'greeting')).toContain(DONE), 120_000)
    expectHandedOver(firstSent(desk, codex), claudeCode)
    await desk.handshake('kill', 'greeting', '--json')
    expect(spawnSync('tmux', ['list-sessions'], { env: desk.env, encoding: 'utf8' }).stdout).toBe('')
  })
})

test.runIf(IS_LONG_RUN).for([claudeCode, codex, opencode])(
  'restore --continue starts $name at work',
  async (target) => {
    const source = otherThan(target)
    const desk = await staged(source, target)
    const nativeId = await desk.start(source, TASK)
    const shell = await shellWith(desk, `handshake restore ${nativeId} --agent ${agentOf(target)} --continue`)
    await shell.shows(DONE)
    await eventually(() => expect(shell.now()).toMatch(target.screen.ready))
    expect(desk.model.refusals).toEqual([])
    expectHandedOver(firstSent(desk, target), source)
  },
)
