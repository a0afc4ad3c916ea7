import { expect, test } from 'vitest'
import { eventually } from '../support/sandbox.ts'
import { claudeCode } from './drivers/claude-code.ts'
import { codex } from './drivers/codex.ts'
import { pi } from './drivers/pi.ts'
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
import type { Step } from './model/script.ts'

test('a task passes through three agents with no key pressed, and each is gone before the next begins', async () => {
  const desk = await deskWith(claudeCode, codex, pi)
  const seen: string[][] = []
  const looking = (step: Step) => () => {
    seen.push(processesAt(desk))
    return step
  }
  const watcher = { name: 'Bash', input: { command: 'tail -f login.js', run_in_background: true } }
  desk.model.script.on(
    TASK,
    ...[workBy(claudeCode), { calls: [watcher] }, looking(LONG_LIMIT)],
    ...[looking(workBy(codex)), looking(LONG_LIMIT)],
    ...[looking(workBy(pi)), { say: DONE }],
  )
  const shell = await shellWith(desk, 'cd .')
  const before = processesAt(desk)
  await shell.enter('handshake run claude --then codex,pi --yes')
  await shell.shows(claudeCode.screen.ready)
  await shell.enter(TASK)
  await shell.shows(DONE)

  expect(desk.model.refusals).toEqual([])
  expectHandedOver(firstSent(desk, codex), claudeCode)
  expect(firstSent(desk, codex).user).toMatch(/This call was unfinished.*tail -f login\.js/)
  expectHandedOver(firstSent(desk, pi), claudeCode, codex)
  const [claudeLast = [], codexFirst = [], codexLast = [], piFirst = []] = seen.map((all) =>
    all.filter((each) => !before.includes(each)),
  )
  expect(claudeLast.join()).toMatch(/claude.*tail/)
  expect(codexLast.join()).toContain('codex')
  expect(codexFirst.filter((each) => claudeLast.includes(each))).toEqual([])
  expect(piFirst.filter((each) => codexLast.includes(each))).toEqual([])

  await shell.press('C-d')
  await expectPrompt(shell, 0)
})

test('a throttle causes no switch', async () => {
  const desk = await deskWith(claudeCode)
  desk.model.script.on(TASK, workBy(claudeCode), 'throttle', { say: DONE })
  const shell = await shellWith(desk, `handshake run claude --then pi --yes -- '${TASK}'`)
  await shell.shows('not your usage limit')
  await eventually(async () => expect(await desk.list()).toMatchObject([{ status: 'error' }]))
  await shell.enter('Try again')
  await shell.shows(DONE)

  await shell.enter('/exit')
  await expectPrompt(shell, 0)
  expect(await desk.list()).toMatchObject([{ agent: claudeCode.name }])
})

test('with every agent limited, it counts down to the earliest reset and then carries on', async () => {
  const desk = await deskWith(codex, claudeCode)
  desk.model.script.on(TASK, workBy(codex), LONG_LIMIT, workBy(claudeCode), { limitFor: 6000 }, { say: DONE })
  const shell = await shellWith(desk, `handshake run codex --then claude --yes -- '${TASK}'`)
  await shell.shows(/Carrying on in 0:00:\d\d/)
  expect(shell.modes()).toEqual([])
  await shell.shows('Carrying on in 0:00:0')
  await shell.shows(DONE)

  const resumed = firstSent(desk, claudeCode, { since: desk.model.resets.get(claudeCode.name) })
  expect(resumed.user).toContain(TASK)
  expect(resumed.result).toMatch(/found-by-codex[\s\S]*found-by-claude-code/)
  expect(desk.model.refusals).toEqual([])
})

test("a headless run ends with the next agent's answer and exit code", async () => {
  const desk = await deskWith(claudeCode)
  desk.model.script.on(TASK, workBy(claudeCode), LONG_LIMIT, workBy(codex), { say: DONE })
  expect(await desk.handshake('run', 'claude', '--then', 'codex', '--yes', '--', '-p', TASK)).toContain(DONE)
  expectHandedOver(firstSent(desk, codex), claudeCode)
  expect(desk.model.refusals).toEqual([])
})
