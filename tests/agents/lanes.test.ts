import { spawnSync } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { expect, onTestFinished, test } from 'vitest'
import { eventually } from '../support/sandbox.ts'
import { scratchFolder } from '../support/scratch.ts'
import { sliced } from '../support/slice.ts'
import { claudeCode } from './drivers/claude-code.ts'
import { codex } from './drivers/codex.ts'
import { agentOf } from './drivers/driver.ts'
import { drivers } from './drivers/index.ts'
import { deskForTest } from './harness/desk.ts'
import { trustCodexHooks } from './harness/trust.ts'

test.for(sliced({ slice: [claudeCode], full: drivers }))(
  "in a shared directory, a lane of $name takes its own agent's session and no other",
  async (driver) => {
    const desk = await deskForTest()
    const json = async (...args: string[]) => JSON.parse(await desk.handshake(...args, '--json'))
    desk.env.TMUX_TMPDIR = scratchFolder()
    onTestFinished(() => void spawnSync('tmux', ['kill-server'], { env: desk.env }))
    await desk.setUp()
    if (driver === codex) await trustCodexHooks(desk)
    desk.model.script.on('Mend the greeting', { say: 'It says Hello now.' })

    desk.use(driver)
    await json('new', '-n', 'greeting', '-t', agentOf(driver), '--prompt', 'Mend the greeting')
    await eventually(
      async () => expect(await desk.handshake('show', 'greeting')).toContain('It says Hello now.'),
      90_000,
    )
    await desk.start(driver, 'Something else')

    const killed = await json('kill', 'greeting')
    expect(readFileSync(killed.handoff, 'utf8')).toContain('It says Hello now.')
    expect((await json('show', 'greeting')).session).toMatchObject({ id: killed.sessionId, status: 'stopped' })
    expect(spawnSync('tmux', ['list-sessions'], { env: desk.env, encoding: 'utf8' }).stdout).toBe('')
  },
)
