import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { CONTINUE_PROMPT } from '../../packages/daemon/src/model/marks.ts'
import { plantFixture } from '../support/fixtures.ts'
import { runProgram } from '../support/sandbox.ts'
import { put } from '../support/scratch.ts'
import { sliced } from '../support/slice.ts'
import { claudeCode } from './drivers/claude-code.ts'
import { codex } from './drivers/codex.ts'
import { agentOf, type Driver } from './drivers/driver.ts'
import { gemini } from './drivers/gemini.ts'
import { drivers } from './drivers/index.ts'
import { kilo } from './drivers/kilo.ts'
import { opencode } from './drivers/opencode.ts'
import { opencode2 } from './drivers/opencode2.ts'
import { pi } from './drivers/pi.ts'
import { qwen } from './drivers/qwen.ts'
import { type Desk, deskForTest } from './harness/desk.ts'
import { TOOLS } from './harness/scenes.ts'
import { openTerminal } from './harness/terminal.ts'

const BRIEF_CUE = 'Carry on session'

/** A session of another agent, which ran with every permission. */
async function withSession(target: Driver) {
  const desk = await deskForTest()
  const source = target === claudeCode ? codex : claudeCode
  const { nativeId } = plantFixture(desk.home, source.name, 'tools', { cwd: desk.project })
  await desk.handshake('sync')
  return { desk, id: nativeId }
}

async function restore(desk: Desk, id: string, target: Driver, ...flags: string[]) {
  desk.use(target)
  const restored = JSON.parse(await desk.handshake('restore', id, '--agent', agentOf(target), '--json', ...flags))
  // A shared server would outlive the test.
  const own = target === codex && flags.includes('--headless') ? [] : target.screen.flags
  const end = restored.command.includes('--') ? restored.command.indexOf('--') : Infinity
  return { ...restored, command: restored.command.toSpliced(end, 0, ...own) }
}

async function runHeadless({ project, env }: Desk, command: string[]): Promise<string> {
  const { stdout, stderr } = await runProgram('sh', ['-c', '"$@" </dev/null', 'sh', ...command], { cwd: project, env })
  return stdout + stderr
}

describe.for(sliced({ slice: [codex], full: drivers }))('continuing in $name', (target) => {
  test('a copy goes on by itself on the screen, then headless, and later hops keep the work but not the prompt', async () => {
    const { desk, id } = await withSession(target)
    if (target === gemini) await desk.setUp()
    desk.model.script.on(CONTINUE_PROMPT, { say: 'Went on, on the screen.' })
    const copy = await restore(desk, id, target, '--continue')
    const terminal = openTerminal(desk, copy.command)
    await terminal.shows('Went on, on the screen.')
    expect((await desk.saved(copy.nativeId, 'Went on, on the screen.')).title).toBe(copy.source.title)
    const asked = desk.model.prompts.filter((each) => JSON.stringify(each.entries).includes(CONTINUE_PROMPT))
    expect(JSON.stringify(asked)).toContain(TOOLS.closing)
    await terminal.close()

    desk.model.script.on(CONTINUE_PROMPT, { say: 'Went on, headless.' })
    const original = await restore(desk, copy.nativeId, target, '--headless')
    expect(original.mode).toBe('resumed')
    expect(await runHeadless(desk, original.command)).toContain('Went on, headless.')
    expect(desk.model.refusals).toEqual([])

    const next = await restore(desk, copy.nativeId, target === pi ? claudeCode : pi)
    await desk.saved(next.nativeId, 'Went on, headless.')
    const shown = await desk.handshake('show', next.nativeId, '--json')
    for (const words of [TOOLS.prompt, 'Went on, on the screen.']) expect(shown).toContain(words)
    expect(shown).not.toContain(CONTINUE_PROMPT)
  })

  test('a brief is worked on headless', async () => {
    const { desk, id } = await withSession(target)
    desk.model.script.on(BRIEF_CUE, { say: 'Read the brief.' })
    const { command } = await restore(desk, id, target, '--brief', '--headless')
    expect(await runHeadless(desk, command)).toContain('Read the brief.')
  })
})

/** Each agent's settings file, what in it allows commands, and what does not. Pi has no permissions. */
const STRICT = [
  { target: claudeCode, file: '.claude/settings.json', wide: /"acceptEdits",[^\]]*]/, narrow: '"default"' },
  { target: codex, file: '.codex/config.toml', wide: 'danger-full-access', narrow: 'read-only' },
  { target: opencode, file: '.config/opencode/opencode.json', wide: '"allow"', narrow: '"ask"' },
  { target: opencode2, file: '.config/opencode/opencode.json', wide: '"allow"', narrow: '"ask"' },
  { target: kilo, file: '.config/kilo/kilo.json', wide: '"allow"', narrow: '"ask"' },
  { target: gemini, file: '.gemini/settings.json', wide: /^{/, narrow: '{ "tools": { "allowed": [] },' },
  { target: qwen, file: '.qwen/settings.json', wide: '"yolo"', narrow: '"default"' },
]

test.for(sliced({ slice: STRICT.slice(0, 1), full: STRICT }))(
  '$target.name may do no more in a restored session than its own settings allow',
  async ({ target, file, wide, narrow }) => {
    const { desk, id } = await withSession(target)
    const path = join(desk.home, file)
    const settings = readFileSync(path, 'utf8')
    async function writes(name: string): Promise<boolean> {
      desk.model.script.on(CONTINUE_PROMPT, { calls: [target.tools.shell(`touch ${name}`)] })
      const before = desk.model.prompts.length
      await runHeadless(desk, (await restore(desk, id, target, '--headless')).command)
      expect(desk.model.prompts.length).toBeGreaterThan(before)
      return existsSync(join(desk.project, name))
    }
    put(path, settings.replace(wide, narrow))
    expect(await writes('refused')).toBe(false)
    put(path, target === gemini ? settings.replace(wide, narrow.replace('[]', '["run_shell_command"]')) : settings)
    expect(await writes('allowed')).toBe(true)
  },
)

test.for(sliced({ slice: [], full: [opencode] }))(
  'a planning session of OpenCode 1.x goes on planning: headless, and on the full screen once it has the plugin',
  async () => {
    const desk = await deskForTest()
    await desk.run(opencode, [...opencode.start('Make a plan'), '--agent', 'plan'])
    const [id = ''] = opencode.sessions(desk.home)
    await desk.handshake('setup', '--yes', '--no-service', '--agent', 'opencode')
    expect(await runHeadless(desk, (await restore(desk, id, opencode, '--headless')).command)).toContain('> plan ·')

    desk.model.script.on(CONTINUE_PROMPT, { say: 'Still planning.' })
    const { command } = await restore(desk, id, opencode, '--continue')
    expect(command).not.toContain('--mini')
    const screen = await openTerminal(desk, command).shows(/Still planning\.\s+▣ +Plan/)
    expect(screen).toMatch(opencode.screen.ready)
  },
)
