import { readFileSync, rmSync } from 'node:fs'
import { expect, test } from 'vitest'
import { locateHome } from '../../packages/core/src/home.ts'
import { claudeTranscript } from '../support/claude-transcript.ts'
import { garble, noise, overwrite, pagesOf } from '../support/damage.ts'
import { plantFixture } from '../support/fixtures.ts'
import { sandbox } from '../support/sandbox.ts'
import { openTerminal, withOwnPath } from '../support/tmux-terminal.ts'

async function usedHome() {
  const box = withOwnPath(sandbox())
  const transcript = claudeTranscript(box.home, box.project)
  const usage = {
    input_tokens: 1234,
    output_tokens: 999_600,
    cache_read_input_tokens: 45_600_000,
    cache_creation_input_tokens: 70,
  }
  transcript.prompt(`Fix the login page, ${'and then some more '.repeat(5)}`)
  const message = { id: 'msg_1', model: 'rare-\x1b[31mmodel', usage, content: [{ type: 'text', text: 'Fixed' }] }
  transcript.chain({ type: 'assistant', message, timestamp: '2026-03-10T23:30:00Z', costUSD: 12.5 })
  await box.json(['sync'])
  return { box, transcript }
}

test("piped output is plain, and days are the caller's", async () => {
  const { box } = await usedHome()
  const { stdout } = await box.run(['usage'], { env: { TZ: 'Asia/Kathmandu' } })
  expect(stdout.split('\n')).toEqual([
    'AGENT        STATE  TOKENS',
    'claude-code  ok      46.6M',
    '',
    'DAY         INPUT  OUTPUT  CACHED  WRITTEN  TOTAL    COST',
    '2026-03-11  1.23k      1M   45.6M       70  46.6M  $12.50',
    '',
  ])
  expect((await box.json(['usage'], { env: { TZ: 'America/Denver' } })).rows).toMatchObject([{ key: '2026-03-10' }])
  expect((await box.run(['usage', '--by', 'model'])).stdout).toContain('rare-model')
  expect((await box.run(['usage', '--since', '2026-03-13'])).stdout).toBe('No tokens were recorded in that time.\n')
  expect(await box.run(['usage', '--by', 'week'])).toMatchObject({ code: 2, stderr: expect.stringContaining('day') })
})

test('days follow summer time', async () => {
  const box = sandbox()
  box.env.TZ = 'Europe/Berlin'
  const transcript = claudeTranscript(box.home, box.project)
  for (const timestamp of ['2026-01-10T22:30:00Z', '2026-07-10T22:30:00Z'])
    transcript.chain({ type: 'assistant', timestamp, message: { usage: { output_tokens: 1 }, content: [] } })
  await box.json(['sync'])
  expect((await box.json(['usage'])).rows.map(({ key }) => key)).toEqual(['2026-07-11', '2026-01-10'])
})

test('a terminal of 80 columns shows the limit and bars', async () => {
  const { box, transcript } = await usedHome()
  transcript.chain({
    type: 'assistant',
    isApiErrorMessage: true,
    error: 'rate_limit',
    apiError: 'usage_limit_reached',
    quotaLimits: { status: 'rejected', resetsAt: Math.round(Date.now() / 1000) + 7200 },
    message: { model: '<synthetic>', content: [{ type: 'text', text: "You've hit your limit" }] },
  })
  await box.json(['sync'])
  const terminal = openTerminal(box, { columns: 80 })
  terminal.run('handshake usage --by session')
  const screen = await terminal.shows(/^\w{8} {2}Fix the login.*… .* 46\.6M {2}\$12\.50 {2}█{10}$/m)
  expect(screen).toMatch(/^claude-code {2}limited/m)
})

test('a restored copy adds nothing, and a forgotten session leaves nothing', async () => {
  const { box, transcript } = await usedHome()
  const before = await box.json(['usage', '--by', 'session'])
  box.program('pi', '#!/bin/sh\n')
  await box.json(['restore', transcript.id, '--agent', 'pi', '--no-launch'])
  await box.json(['sync'])
  expect(await box.json(['list'])).toHaveLength(2)
  expect(await box.json(['usage', '--by', 'session'])).toEqual(before)

  await box.json(['forget', transcript.id, '--yes'])
  expect((await box.json(['usage'])).rows).toEqual([])
  expect(readFileSync(locateHome(box.env).database).includes('rare-')).toBe(false)
})

test('counts that are lost to damage are derived again from the raw records', async () => {
  const box = sandbox()
  const { path } = plantFixture(box.home, 'codex', 'compaction')
  await box.json(['sync'])
  await box.json(['daemon', 'stop'])
  rmSync(path)
  const { database } = locateHome(box.env)
  garble(database, pagesOf(database, 'tokens'))
  overwrite(database, 0, noise('header', 100))
  await box.json(['sync'])
  expect(await box.json(['usage'])).toMatchObject({ rows: [{ tokens: { input: 274_000 } }], deriving: 0 })
})
