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
