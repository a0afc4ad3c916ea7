import { expect, test } from 'vitest'
import { claudeTranscript } from '../support/claude-transcript.ts'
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
