import { rmSync } from 'node:fs'
import { describe, expect, test } from 'vitest'
import { IS_LONG_RUN } from '../support/slice.ts'
import { claudeCode } from './drivers/claude-code.ts'
import { pi } from './drivers/pi.ts'
import { DONE, deskWith, expectPrompt, firstSent, LONG_LIMIT, shellWith, TASK } from './harness/relay.ts'

describe.runIf(IS_LONG_RUN)('Claude Code', () => {
  test('is followed into its worktree by the agent that takes over', async () => {
    const desk = await deskWith(claudeCode, pi)
    desk.model.script.on(
      TASK,
      { calls: [{ name: 'EnterWorktree', input: { name: 'pager' } }] },
      { calls: [claudeCode.tools.shell('echo half > greeting-draft.txt')] },
      LONG_LIMIT,
      { say: DONE },
    )
    const shell = await shellWith(desk, `handshake run claude --then pi --yes -- -p '${TASK}'`)
    await shell.shows(DONE)
    await expectPrompt(shell, 0)

    const received = firstSent(desk, pi)
    expect(received.system).toContain(`${desk.project}/.claude/worktrees/pager`)
    expect(received.user).toContain('worktree-pager')
    const [nativeId = ''] = claudeCode.sessions(desk.home)
    const tree = `${desk.project}/.claude/worktrees/pager`
    rmSync(`${tree}/greeting-draft.txt`)
    expect(await desk.handshake('diff', nativeId, '--json')).toContain('greeting-draft.txt')
    expect((await desk.restore(nativeId, pi)).cwd).toBe(tree)
    rmSync(tree, { recursive: true })
    expect(await desk.restore(nativeId, pi)).toMatchObject({
      cwd: desk.project,
      warnings: expect.arrayContaining([expect.stringContaining(`${tree} is gone`)]),
    })
  })
})
