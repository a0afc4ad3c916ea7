import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { gunzipSync } from 'node:zlib'
import { expect, test } from 'vitest'
import { eventually, HANDSHAKE, runProgram, sandbox } from '../support/sandbox.ts'
import { put } from '../support/scratch.ts'

const WRITTEN = gunzipSync(readFileSync(new URL('../fixtures/setup-7133de1.json.gz', import.meta.url))).toString()
const PATHS = Object.keys(JSON.parse(WRITTEN)).filter((path) => !path.startsWith('.handshake/'))

function machine() {
  const box = sandbox()
  box.program('systemctl')
  const read = (path) => (existsSync(join(box.home, path)) ? readFileSync(join(box.home, path), 'utf8') : '')
  return { ...box, read, settings: () => PATHS.map((path) => read(path).replaceAll(box.home, '~')) }
}

/** Six agents and a service, as the release whose hooks name Node set them up. */
function setUpEarlier(node = process.execPath) {
  const box = machine()
  const files = WRITTEN.replaceAll('/opt/node/bin/node', node)
    .replaceAll('/opt/handshake', join(HANDSHAKE, '../..'))
    .replaceAll('/home/dev', box.home)
  for (const [path, content] of Object.entries(JSON.parse(files))) put(join(box.home, path), content)
  return box
}

test('hooks that name Node still work, and doctor suggests setup', async () => {
  const box = setUpEarlier()
  const { command } = JSON.parse(box.read('.claude/settings.json')).hooks.Stop[0].hooks[0]
  const input = '{"session_id":"0199aaaa-0000-7000-8000-000000000099","hook_event_name":"SessionStart"}'
  await runProgram('/bin/sh', ['-c', command], { env: box.env, input })

  const { agents } = await eventually(async () => {
    const checkup = await box.json(['doctor'])
    expect(checkup.agents[0].lastHookAt).not.toBeNull()
    return checkup
  })
  const suggestion = {
    severity: 'warning',
    problem: expect.stringContaining('earlier'),
    remedy: 'Run `handshake setup`.',
  }
  // Later agents follow these six.
  for (const { findings } of agents.slice(0, 6)) expect(findings).toContainEqual(suggestion)
})

test('once their Node has gone doctor fails, and setup makes them what it makes on a new machine', async () => {
  const box = setUpEarlier('/gone/node')
  expect(await box.run(['doctor'])).toMatchObject({ code: 1 })
  await box.json(['setup', '--yes'])
  expect(await box.json(['doctor'])).toMatchObject({ ok: true })

  const fresh = machine()
  for (const program of ['claude', 'codex', 'opencode', 'gemini', 'hermes', 'pi']) fresh.program(program)
  await fresh.json(['setup', '--yes'])
  // A list that is changed in YAML is written on one line.
  const words = ({ settings }) => settings().map((text) => text.split(/[\s"[\],-]+/).join(' '))
  expect(words(box)).toEqual(words(fresh))
  expect(box.settings().join()).not.toMatch(/\/gone\/node|bin\/handshake\.js/)
})

test('uninstall takes them out', async () => {
  const box = setUpEarlier()
  await box.json(['uninstall', '--yes'])
  expect(box.settings().join('')).toBe('')
})
