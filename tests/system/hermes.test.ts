import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { valueAt } from '../../packages/hooks/src/install/yaml-text.ts'
import { wordsOf } from '../support/claude-transcript.ts'
import { HERMES_STAND_IN, hermesDatabase } from '../support/hermes-database.ts'
import { eventually, runProgram, sandbox } from '../support/sandbox.ts'
import { put } from '../support/scratch.ts'

test('Hermes is set up, saved, restored both ways and uninstalled', async () => {
  const box = sandbox()
  const folder = join(box.home, '.hermes')
  const original = '# mine\nmodel:   x\n'
  const config = put(join(folder, 'config.yaml'), original)
  const { db, session } = hermesDatabase(folder)
  box.program('hermes', HERMES_STAND_IN)
  box.program('claude')

  const setup = await box.run(['setup', '--yes', '--no-service', '--agent', 'hermes'])
  expect(setup.stdout).toContain('allow each Handshake hook')
  expect(existsSync(join(folder, 'skills/handshake-handoff/SKILL.md'))).toBe(true)
  expect((await box.run(['doctor'])).stdout).toContain('allow each Handshake hook')
  expect(existsSync(join(folder, 'shell-hooks-allowlist.json'))).toBe(false)

  const chat = session('20260101_120000_abc123', { cwd: box.project })
  chat.say('user', 'fix login')
  const call = { id: 'c1', function: { name: 'terminal', arguments: '{"command":"npm test"}' } }
  chat.say('assistant', null, { tool_calls: JSON.stringify([call]) })
  chat.say('tool', '7 passed', { tool_call_id: 'c1' })
  chat.say('assistant', 'fixed')
  const command = String(valueAt(readFileSync(config, 'utf8'), ['hooks', 'on_session_end', 0, 'command']))
  const input = JSON.stringify({ hook_event_name: 'on_session_end', session_id: chat.id, cwd: box.project, extra: {} })
  await runProgram('/bin/sh', ['-c', command], { env: box.env, input })
  await eventually(async () => expect((await box.json(['show', chat.id])).messages).toHaveLength(4))

  const there = await box.json(['restore', chat.id, '--agent', 'claude'])
  const shown = await box.json(['show', there.nativeId])
  expect(wordsOf(shown.messages)).toContain('fix login')

  const back = await box.json(['restore', there.nativeId, '--agent', 'hermes'])
  expect(back).toMatchObject({ mode: 'native', command: ['hermes', '--resume', back.nativeId] })
  const copy = await box.json(['show', back.nativeId])
  expect(copy.session.restoredFrom).toBe(shown.session.id)
  expect(wordsOf(copy.messages).join()).toMatch(/npm test.*7 passed.*fixed/s)
  expect(JSON.stringify(await box.json(['search', 'fixed']))).not.toContain(`"sessionId":"${copy.session.id}"`)

  db.prepare('DELETE FROM sessions WHERE id = ?').run(chat.id)
  const anew = await box.json(['restore', chat.id, '--agent', 'hermes'])
  expect([anew.mode, anew.warnings.join()]).toEqual(['native', expect.stringContaining('no longer has')])

  box.program('hermes', '#!/bin/sh\necho "invalid choice: import" >&2\nexit 2\n')
  const brief = await box.json(['restore', there.nativeId, '--agent', 'hermes'])
  expect([brief.mode, brief.warnings.join()]).toEqual(['brief', expect.stringContaining('sessions import')])

  await box.json(['uninstall', '--yes'])
  expect([readFileSync(config, 'utf8'), existsSync(join(folder, 'skills'))]).toEqual([original, false])
}, 90_000)
