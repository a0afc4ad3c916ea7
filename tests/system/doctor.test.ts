import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import Database from 'better-sqlite3'
import { expect, test } from 'vitest'
import { toLines } from '../../packages/daemon/src/system/agents/records.ts'
import { sandbox } from '../support/sandbox.ts'
import { put } from '../support/scratch.ts'

const SESSION = '0199aaaa-0000-7000-8000-000000000099'

async function setUp(program = 'claude') {
  const box = sandbox()
  box.program(program)
  await box.json(['setup', '--yes'])
  const settings = join(box.home, '.claude/settings.json')
  return { ...box, edit: (change) => put(settings, change(readFileSync(settings, 'utf8'))) }
}

async function checkUp(box, name = 'claude-code') {
  const { code, stdout } = await box.run(['doctor', '--json'])
  const { agents, daemon } = JSON.parse(stdout)
  return { code, daemon, ...agents.find((agent) => agent.name === name) }
}

test('doctor says when an agent was last saved, and counts what it could not read', async () => {
  const box = await setUp()
  expect(await checkUp(box)).toMatchObject({ code: 0, hooks: 'installed', lastSavedAt: null, findings: [] })

  const message = { role: 'user', content: 'Fix the login' }
  const record = { type: 'user', uuid: 'u1', parentUuid: null, sessionId: SESSION, cwd: box.project, message }
  const orphan = { ...record, uuid: 'u2', parentUuid: 'lost', gitBranch: 'b'.repeat(5000) }
  put(join(box.home, `.claude/projects/app/${SESSION}.jsonl`), `{"cut\n${toLines([record, orphan])}`)
  const { code, stdout } = await box.run(['doctor'])
  expect(code).toBe(0)
  expect(stdout).toMatch(/Claude Code +1 session, last saved just now/)
  for (const finding of ['1 damaged record', '1 record beyond a limit', '1 gap']) expect(stdout).toContain(finding)
  expect(stdout).not.toContain('not understood')
  expect(stdout).toMatch(/Codex +not found/)
})

test('doctor warns when hooks arrive but nothing is saved, as after an agent has moved its store', async () => {
  const box = await setUp()
  await box.http('/hooks/claude-code', { session_id: SESSION, hook_event_name: 'Stop', cwd: box.project })
  expect((await box.run(['doctor'])).stdout).toContain('Hooks arrive, but no session has been saved')
})

test('before setup, doctor says to run it', async () => {
  const box = sandbox()
  box.program('claude')
  expect(await checkUp(box)).toMatchObject({
    code: 1,
    hooks: 'not installed',
    findings: [{ remedy: 'Run `handshake setup`.' }],
  })
})

test('an agent that setup left out is only a warning', async () => {
  const box = await setUp()
  box.program('opencode')
  expect(await checkUp(box, 'opencode')).toMatchObject({ code: 0, findings: [{ severity: 'warning' }] })
})

test.each([
  ['an agent wrote back stale settings', () => '{}'],
  ['the hooks were edited', (text) => text.replaceAll('/.handshake/', '/elsewhere/')],
])('when %s, doctor fails until setup has run again', async (_, change) => {
  const box = await setUp()
  box.edit(change)
  expect(await checkUp(box)).toMatchObject({
    code: 1,
    hooks: 'broken',
    findings: [{ remedy: 'Run `handshake setup`.' }],
  })
  await box.json(['setup', '--yes'])
  expect(await checkUp(box)).toMatchObject({ code: 0, hooks: 'installed' })
})

test.each([
  ['"disableAllHooks": true', (text) => text.replace('{', '{"disableAllHooks": true,')],
  ['comments', (text) => `// mine\n${text}`],
  ['on line', (text) => text.slice(0, -5)],
])('settings under which no hook runs are reported: %s', async (cause, change) => {
  const box = await setUp()
  box.edit(change)
  expect(await checkUp(box)).toMatchObject({ code: 1, findings: [{ problem: expect.stringContaining(cause) }] })
})

test.each([
  ['trusted', 'installed', 0],
  ['untrusted', 'not approved', 1],
  ['modified', 'not approved', 1],
])('hooks that Codex calls %s are reported as %s', async (trustStatus, hooks, findings) => {
  const box = await setUp('codex')
  const { command } = JSON.parse(readFileSync(join(box.home, '.codex/hooks.json'), 'utf8')).hooks.Stop[0].hooks[0]
  const listed = [
    { command, enabled: true, trustStatus },
    { command: 'say done', enabled: true, trustStatus: 'untrusted' },
  ]
  put(join(box.home, 'answer'), `${JSON.stringify({ id: 2, result: { data: [{ hooks: listed }] } })}\n`)
  box.program('codex', `#!/bin/sh\nread line; echo '{"id":1,"result":{}}'; read line; read line; cat "$HOME/answer"`)
  const codex = await checkUp(box, 'codex')
  expect(codex).toMatchObject({ code: 0, hooks })
  expect(codex.findings).toHaveLength(findings)
})

test('a daemon that cannot start is reported with its cause', async () => {
  const box = await setUp()
  await box.json(['daemon', 'stop'])
  new Database(join(box.home, '.handshake/sessions.db')).exec('PRAGMA user_version = 999').close()
  expect(await checkUp(box)).toMatchObject({
    code: 1,
    ok: false,
    daemon: { running: false, findings: [{ problem: expect.stringContaining('newer Handshake') }] },
  })
})
