import { execFile } from 'node:child_process'
import { promisify } from 'node:util'
import { expect, test } from 'vitest'
import { claudeTranscript } from '../support/claude-transcript.ts'
import { HANDSHAKE, sandbox } from '../support/sandbox.ts'

const RESET = Math.floor(Date.now() / 1000) + 7200

/** The part of Claude Code's input that is about the plan. */
const input = (used_percentage: unknown, resets_at: unknown = RESET) =>
  JSON.stringify({
    session_id: 'a',
    rate_limits: {
      five_hour: { used_percentage, resets_at },
      seven_day: { used_percentage: 11.5, resets_at: RESET + 86_400 },
    },
  })

test("records Claude Code's percentages, which stale or broken input does not undo", async () => {
  const box = sandbox()
  await box.json(['sync'])
  expect((await box.run(['statusline'])).stdout).toBe('No limit reached\n')
  for (const given of [input(42), input(7), input(99, RESET - 86_400), input('#(id)'), '{"rate_limits":', ''])
    expect(await box.run(['statusline'], { input: given })).toEqual({
      code: 0,
      stdout: 'claude-code 42%\n',
      stderr: '',
    })
})

test('shows a limit and who waits, without any text of a session, though its stdin stays open', async () => {
  const box = sandbox()
  const [limited, waiting] = [1, 2].map(() => claudeTranscript(box.home, box.project))
  waiting.prompt('#(touch owned) \x1b[2J')
  waiting.call('q', 'AskUserQuestion', {})
  limited.prompt('#{pane_pid}')
  limited.limit(RESET * 1000)
  await box.json(['sync'])
  const { stdout } = await promisify(execFile)(process.execPath, [HANDSHAKE, 'statusline'], { env: box.env })
  expect(stdout).toMatch(/^claude-code limited, resets at \d\d:\d\d · 1 waiting\n$/)
})

test('starts no daemon, and gives up on one that hangs', async () => {
  const box = sandbox()
  const line = () => box.run(['statusline'], { input: input(42) })
  expect([await line(), box.daemon()]).toEqual([
    { code: 0, stdout: 'Handshake is not running\n', stderr: '' },
    undefined,
  ])
  await box.json(['sync'])
  process.kill(box.daemon().pid, 'SIGSTOP')
  expect(await line()).toEqual({ code: 0, stdout: 'Handshake is not answering\n', stderr: '' })
})
