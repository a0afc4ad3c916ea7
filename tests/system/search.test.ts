import { expect, test } from 'vitest'
import { locateHome } from '../../packages/core/src/home.ts'
import { openDatabase } from '../../packages/daemon/src/system/store/database.ts'
import { searchBacklog } from '../../packages/daemon/src/system/store/migrations/020-search-backlog.ts'
import { claudeTranscript } from '../support/claude-transcript.ts'
import { overHttp } from '../support/mcp-client.ts'
import { sandbox } from '../support/sandbox.ts'

test('search filters its results, and prints a transcript only as text', async () => {
  const box = sandbox()
  const here = claudeTranscript(box.home, box.project)
  here.turn('Fix it', "don't touch \x1b]0;title\x07\u202e src/a.ts")
  claudeTranscript(box.home, '/elsewhere').turn('Read src/a.ts', 'ok')
  await box.json(['sync'])
  const roles = async (...args) => (await box.json(['search', ...args])).map(({ role }) => role).sort()

  expect(await roles('src/a.ts')).toEqual(['assistant', 'user'])
  expect(await roles('src/a.ts', "don't")).toEqual(['assistant'])
  expect(await roles('src/a.ts', '--here')).toEqual(['assistant'])
  expect(await roles('src/a.ts', '--session', here.id)).toEqual(['assistant'])
  expect(await roles('src/a.ts', '--agent', 'codex')).toEqual([])
  expect(await roles('src/a.ts', '--limit', '1')).toHaveLength(1)
  expect(await roles('"&%#')).toEqual([])

  const { stdout } = await box.run(['search', 'touch'], { env: { FORCE_COLOR: '1' } })
  expect(stdout).toContain('\x1b[33mtouch\x1b[39m')
  expect(stdout).not.toContain('\x1b]')
  expect(stdout).not.toContain('\u202e')
})

test('search hides a secret in snippets and titles, unless told not to', async () => {
  const box = sandbox()
  claudeTranscript(box.home, box.project).turn('Connect to postgres://app:Zq81xTr4kLm0@db/shop', 'ok')
  await box.json(['sync'])
  const printed = async (...args) => (await box.run(['search', 'connect', ...args])).stdout
  expect(await printed()).toContain('[REDACTED:')
  expect(await printed()).not.toContain('Zq81xTr4kLm0')
  expect(await printed('--no-redact')).toContain('Zq81xTr4kLm0')
})

test('search within a session hides a password that only its .env file gave away', async () => {
  const box = sandbox()
  const transcript = claudeTranscript(box.home, box.project)
  transcript.prompt('Log in')
  transcript.tool('Read', { file_path: '/app/.env' }, 'DB_PASSWORD=Zq81xTr4kLm0')
  transcript.reply('Trying Zq81xTr4kLm0 now')
  const hits = await box.json(['search', 'trying', '--session', transcript.id])
  expect(hits).toMatchObject([{ snippet: expect.stringMatching(/^Trying \[REDACTED:.+\] now$/) }])
})

test('search groups messages and notes by thread, and says when a match is partial', async () => {
  const box = sandbox()
  const transcript = claudeTranscript(box.home, box.project)
  transcript.turn('A customer was charged twice', 'It is the Stripe webhook')
  claudeTranscript(box.home, '/elsewhere/zoo').turn('Paint a stripe', 'ok')
  await box.json(['sync'])
  await box.json(['checkpoint', transcript.id, '--title', 'Billing', '--summary', 'Refunds need approval'])
  const printed = async (...args) => (await box.run(['search', ...args])).stdout

  expect(await printed('stripe', 'refund')).toMatch(/^\w{8} {2}Billing {2}\S+(\n {2}.*(Refunds|Stripe).*){2}\n$/)
  expect(await box.json(['search', 'approve'])).toMatchObject([{ kind: 'note', title: 'Billing' }])
  expect(await box.json(['search', 'billing'])).toMatchObject([{ kind: 'title' }])
  expect(await printed('stripe', 'refund', '--project', 'zoo')).toMatch(
    /^Nothing holds every word.*zoo · without refund/s,
  )
  expect(await box.json(['search', 'approve', '--agent', 'codex'])).toEqual([])
  expect(await box.json(['search', 'charge', '--since', '2020-01-01'])).toHaveLength(1)
})

test('the first search of an index without tails finds a part of an identifier', async () => {
  const box = sandbox()
  claudeTranscript(box.home, box.project).turn('Go', `${'hay '.repeat(20_000)}loadPagerConfig ${'hay '.repeat(20_000)}`)
  await box.json(['sync'])
  await box.run(['daemon', 'stop'])
  const { connection } = openDatabase(locateHome(box.env).database)
  connection.exec(`
    REPLACE INTO search_index (rowid, said, done) SELECT max(id), 'hay loadPagerConfig', '' FROM messages;
    DROP TABLE search_backlog;
    ${searchBacklog}`)
  connection.close()
  expect(await box.json(['search', 'PagerConfig'])).toMatchObject([{ snippet: expect.stringContaining('loadPager') }])
})

test("an agent finds a project's notes and a journal, and is told of a partial match", async () => {
  const box = sandbox()
  const transcript = claudeTranscript(box.home, box.project)
  transcript.turn('Go', 'ok')
  await box.json(['journal', transcript.id, '--append', 'Rotated the signingKey'])
  const { call } = await overHttp(box)
  await call('session_save_handoff', { project: box.project, last_summary: 'Invoices reconcile nightly' })
  const found = async (query) => (await call('search_all_sessions', { query })).text

  expect(await found('rotate keys')).toMatch(/journal.*: Rotated the signingKey\n/)
  expect(await found('reconciling weekly')).toMatch(/Nothing holds every word.*project context.*without weekly/s)
  expect((await box.run(['search', 'invoice', '--here'])).stdout).toMatch(/^Project notes/)
})
