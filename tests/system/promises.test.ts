// The fixtures were made by the release that they name. Its database is opened in stored-database.test.ts, its export in
// the tests of transfer/apply.ts, and what its setup wrote in earlier-setup.test.ts.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { wordsOf } from '../support/claude-transcript.ts'
import { FIXTURES } from '../support/fixtures.ts'
import { interfaceOf } from '../support/interface.ts'
import { sandbox } from '../support/sandbox.ts'

const fixture = (name: string) => readFileSync(join(FIXTURES, name), 'utf8')

test('the commands, flags, routes and MCP tools of 7133de1 are there, and answer in their shapes', async () => {
  const released = fixture('interface-7133de1.txt').trimEnd().split('\n')
  const present = new Set(await interfaceOf(sandbox()))
  expect(released.filter((line) => !present.has(line))).toEqual([])
  expect(released.length).toBeGreaterThan(1000)
})

test('a remote that 7133de1 pushed to twice is pulled whole', async () => {
  const box = sandbox()
  const url = join(box.home, 'sessions.git')
  box.git('clone', '-q', '--mirror', join(FIXTURES, 'remote-7133de1.bundle'), url)
  await box.json(['remote', 'set', url, '--key', '-'], { input: fixture('remote-7133de1.key') })

  const { sessions, contexts, failures } = await box.json(['pull'])
  expect([sessions.length, contexts, failures]).toEqual([1, 1, []])
  expect(wordsOf((await box.json(['show', sessions[0]])).messages)).toEqual([
    'Fix login',
    'Fixed',
    'And logout',
    'Done',
  ])
  expect(await box.json(['handoff', sessions[0]])).toMatchObject({ decisions: ['Use JWT'] })
  await box.json(['rewind', 'Halfway', '--dir', '.', '--yes'])
  expect(readFileSync(join(box.project, 'draft.txt'), 'utf8')).toBe('unsaved work\n')
})
