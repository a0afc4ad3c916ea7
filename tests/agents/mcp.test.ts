import { existsSync, readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { eventually } from '../support/sandbox.ts'
import { put } from '../support/scratch.ts'
import { sliced } from '../support/slice.ts'
import { claudeCode } from './drivers/claude-code.ts'
import { codex } from './drivers/codex.ts'
import { copilot } from './drivers/copilot.ts'
import type { Driver } from './drivers/driver.ts'
import { gemini } from './drivers/gemini.ts'
import { quickDrivers, quickRing, ring } from './drivers/index.ts'
import { kilo } from './drivers/kilo.ts'
import { opencode } from './drivers/opencode.ts'
import { opencode2 } from './drivers/opencode2.ts'
import { pi } from './drivers/pi.ts'
import { qwen } from './drivers/qwen.ts'
import { type Desk, deskForTest } from './harness/desk.ts'
import { hitUsageLimit, LIMIT } from './harness/scenes.ts'
import { openTerminal } from './harness/terminal.ts'
import { trustCodexHooks } from './harness/trust.ts'
import type { Call, Entry } from './model/dialect.ts'

const TITLE = 'auth refactor'
const DECISION = 'Use JWT, not sessions, because the API is stateless'
const SKILL_TEXT = 'Hand work over, or take it up'
const PAIRS = sliced({ slice: quickRing, full: ring })

function tool(driver: Driver, name: string, input: Record<string, unknown>): Call {
  if (driver === codex) return { namespace: 'mcp__handshake', name, input }
  // It offers a server's tools only to scripts.
  if (driver === opencode2)
    return { name: 'execute', input: { code: `return tools.handshake.${name}(${JSON.stringify(input)})` } }
  if (driver === copilot) return { name: `handshake-${name}`, input }
  if (driver === claudeCode || driver === qwen) return { name: `mcp__handshake__${name}`, input }
  return { name: driver === gemini ? `mcp_handshake_${name}` : `handshake_${name}`, input }
}

/** Runs setup, then approves the tools as docs/setup.md tells a user to. */
async function setUpDesk() {
  const desk = await deskForTest()
  await desk.setUp()
  const edit = (path: string, old: string, text: string) =>
    put(join(desk.home, path), readFileSync(join(desk.home, path), 'utf8').replace(old, `$&${text}`))
  edit('.claude/settings.json', '"allow": [', '"mcp__handshake",')
  edit('.codex/config.toml', '[mcp_servers.handshake]\n', 'default_tools_approval_mode = "approve"\n')
  return desk
}

/** Runs a new session that makes these calls in turn, and gives what its model was sent last. */
async function converse(desk: Desk, driver: Driver, prompt: string, ...calls: Call[]) {
  // OpenCode 2.x begins its turn at once, and tells the model of a server's tools when it has listed them.
  const waiting = { calls: [driver.tools.shell('sleep 1')], until: 'tools.handshake.' }
  const first = driver === opencode2 && calls.length > 0 ? [waiting] : []
  desk.model.script.on(prompt, ...first, ...calls.map((call) => ({ calls: [call] })), { say: 'All done.' })
  const since = desk.model.prompts.length
  const nativeId = await desk.start(driver, prompt)
  expect(desk.model.refusals).toEqual([])
  const { entries = [] } = desk.model.prompts.slice(since).findLast(({ offersTools }) => offersTools) ?? {}
  const texts = (wanted?: Entry['kind']) =>
    entries.flatMap(({ kind, text }) => (!wanted || kind === wanted ? text : []))
  return { nativeId, all: texts().join('\n'), user: texts('user').join('\n'), results: texts('result').join('\n') }
}

/** Starts a session that stays in the middle of a turn until the test ends. */
async function startBystander(desk: Desk, driver: Driver) {
  const marker = join(desk.home, 'building')
  const command = `touch ${marker}; while test -e ${marker}; do sleep 1; done`
  desk.model.script.on('Run the slow build', { calls: [driver.tools.shell(command)] })
  const kill = new AbortController()
  const run = desk.run(driver, driver.start('Run the slow build'), kill.signal)
  onTestFinished(async () => {
    kill.abort()
    rmSync(marker, { force: true })
    await run
  })
  await eventually(() => expect(existsSync(marker)).toBe(true), 90_000)
  const bystander = await desk.saved(driver.sessions(desk.home).join(), 'slow build')
  expect(bystander.status).toBe('running')
  return bystander
}

test.for(ring)(
  '$source.name is offered the skill, its checkpoint lands on it and not on a second live session, and $target.name restores that',
  async ({ source, target }) => {
    const desk = await setUpDesk()
    await startBystander(desk, source)
    const checkpoint = tool(source, 'checkpoint_session', { title: TITLE, decisions: DECISION })
    const saving = await converse(desk, source, 'Checkpoint this session', checkpoint)
    expect(saving.all).toMatch(source === codex ? 'handoff/SKILL.md' : 'what was I working on')

    const titled = (await desk.list()).filter(({ title }) => title === TITLE)
    expect(
      titled.map(({ nativeId }) => nativeId),
      saving.results,
    ).toEqual([saving.nativeId])
    const restoring = await converse(desk, target, 'Restore it', tool(target, 'restore_session', { title: TITLE }))
    expect(restoring.results).toContain(DECISION)
  },
)

test.for(PAIRS)(
  "a handoff that $source.name saves the skill's way is resumed in $target.name",
  async ({ source, target }) => {
    const desk = await setUpDesk()
    const handoff = {
      topic: TITLE,
      objective: 'Move the login to tokens',
      progress: 'login.js:1 greets the user',
      current_state: 'The tests pass',
      pending: 'Rotate the signing key\nDrop the session table',
      decisions: DECISION,
      blockers: 'Which expiry?',
      background: 'The dev server',
      how_to_resume: 'Read login.js',
    }
    const saving = await converse(desk, source, 'Stop for today', tool(source, 'checkpoint_session', handoff))
    expect(saving.results).toContain(handoff.objective)

    const { results } = await converse(desk, target, 'Where were we', tool(target, 'resume_handoff', {}))
    for (const words of [DECISION, 'Drop the session table', 'matches']) expect(results).toContain(words)
  },
)

test.for(PAIRS)(
  'a new session of $target.name is told of one that a usage limit cut off',
  async ({ source, target }) => {
    const desk = await setUpDesk()
    if (target === codex) await trustCodexHooks(desk)
    const nativeId = await hitUsageLimit(desk, source.forgetsHeadlessErrors ? claudeCode : source)
    await eventually(async () =>
      expect(await desk.list()).toContainEqual(expect.objectContaining({ nativeId, statusReason: 'usage limit' })),
    )

    // Some put the hint after the prompt, which makes the title that it quotes the latest cue.
    if (target === pi || target === gemini) desk.model.script.on(LIMIT.prompt, { say: 'All done.' })
    const next = await converse(desk, target, 'Good morning')
    const { id } = await desk.saved(nativeId, LIMIT.result)
    expect(next.all).toMatch(new RegExp(`usage limit.*${id}`))
    if ([opencode, opencode2, kilo].includes(target)) expect(next.user).not.toContain(id)
    await desk.saved(next.nativeId, 'All done.')
    expect(await desk.handshake('handoff', next.nativeId, '--json')).toContain('"goal": "Good morning"')
    if (target === gemini) expect((await desk.carryOn(target, next.nativeId)).user).toContain('Good morning')
  },
)

const SKILL_COMMANDS = [
  { driver: claudeCode, typed: '/handoff' },
  { driver: codex, typed: '$handoff' },
  { driver: opencode, typed: '/handoff' },
  { driver: kilo, typed: '/handoff' },
  { driver: opencode2, typed: '@handoff' },
  { driver: gemini, typed: '/handoff' },
  { driver: qwen, typed: '/handoff' },
  { driver: copilot, typed: '/handoff' },
  { driver: pi, typed: '/skill:handoff' },
]
const QUICK_SKILL_COMMANDS = SKILL_COMMANDS.filter(({ driver }) => quickDrivers.includes(driver))
const skillCommands = sliced({ slice: QUICK_SKILL_COMMANDS, full: SKILL_COMMANDS })

test.for(skillCommands)('typing $typed gives $driver.name the skill and the arguments', async ({ driver, typed }) => {
  const desk = await setUpDesk()
  if (driver === codex) await trustCodexHooks(desk)
  desk.model.script.on('resume billing-export', { say: 'Looking for it.' })
  desk.use(driver)
  const terminal = openTerminal(desk, [driver.executable, ...driver.screen.flags])
  await terminal.shows(driver.screen.ready)
  if (driver === opencode || driver === kilo) {
    // It takes input before it has loaded its commands, among which are the skills and the server's prompt.
    await terminal.press('/resume_')
    await terminal.shows('resume_session')
    await terminal.press('C-u', typed)
  } else if (driver === opencode2) {
    await terminal.press(typed)
    await terminal.shows(`${typed} Save`)
  } else await terminal.typeCommand(typed)
  // By itself, to close the menu. OpenCode empties its prompt if the words come with it.
  await terminal.press(driver === opencode2 ? 'Tab' : 'Space')
  await terminal.enter('resume billing-export')
  await terminal.shows('Looking for it.')
  expect(JSON.stringify(desk.model.prompts)).toContain(SKILL_TEXT)
})
