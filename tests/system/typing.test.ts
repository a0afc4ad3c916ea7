// What a newcomer sees first, and what they are likely to type.
import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { commands } from '../../packages/cli/src/program.ts'
import { createProgram } from '../../packages/cli/src/run.ts'
import { claudeTranscript } from '../support/claude-transcript.ts'
import { sandbox } from '../support/sandbox.ts'

/** What a command line prints that ends before any action. */
function printed(line) {
  let text = ''
  const write = (more) => {
    text += more
  }
  const capture = (program) => program.configureOutput({ writeOut: write, writeErr: write, getOutHelpWidth: () => 80 })
  const program = createProgram([capture, ...commands], {})
  expect(() => program.parse(line.split(' '), { from: 'user' })).toThrow()
  return text
}

test('help fits one screen, and help --all names every command', () => {
  const lines = printed('--help').split('\n')
  expect(lines.length).toBeLessThan(24)
  expect(lines.filter((line) => line.length > 80)).toEqual([])
  expect(printed('help')).toBe(printed('--help'))
  expect(printed('help')).toMatch(/^ {2}restore .*help --all/ms)

  const program = createProgram(commands, {})
  const all = printed('help --all')
  for (const command of program.createHelp().visibleCommands(program)) expect(all).toContain(`\n  ${command.name()}`)
  expect(printed('--help --all')).toBe(all)
  expect(printed('help daemon logs')).toContain('Usage: handshake daemon logs')
  expect(printed('help ls')).toBe(printed('list --help'))
  expect(printed('help sync')).toContain('handshake push')
})

test.each([
  ['lsit', 'list'],
  ['restor', 'restore'],
  ['chekpiont', 'checkpoint'],
  ['daemon strat', 'start'],
  ['remote sett', 'set'],
  ['help serach', 'search'],
  ['list --jsno', '--json'],
  ['curve', undefined],
  ['start', undefined],
  ['ps', undefined],
  ['daemon restart', undefined],
  ['list --name', undefined],
  ['help nothing', undefined],
])('%s suggests %s', (line, suggestion) => {
  const text = printed(line)
  expect(/Did you mean (.*)\?/.exec(text)?.[1]).toBe(suggestion)
  expect(text).toContain(line.includes('--') ? 'Add --help' : 'help --all')
})

test('ls, resume, an agent as the last word, and a time in words', async () => {
  const box = sandbox()
  claudeTranscript(box.home, box.project).turn('port it to codex', 'done')
  await box.json(['sync'])
  const [{ id }] = await box.json(['ls', '--since', 'Last Year'])

  // No agent is installed, so the error tells which was meant, once the session has been found.
  const failure = async (...words) => (await box.run(words)).stderr
  expect(await failure('resume', 'Codex')).toContain('codex is not on PATH')
  expect(await failure('restore', id, 'claude')).toContain('claude is not on PATH')
  expect(await failure('restore', 'codex', '--agent', 'pi')).toContain('pi is not on PATH')
  expect(await failure('restore', 'gemini', '--agent', 'pi')).toMatch(/No session.*gemini/i)
  expect(await box.run(['restore', id])).toMatchObject({ code: 2, stderr: expect.stringContaining('No agent') })
})

test('export follows the extension, and - is stdout', async () => {
  const box = sandbox()
  claudeTranscript(box.home, box.project).turn('rename the widget', 'done')
  const exported = async (name, ...flags) => {
    await box.json(['export', '-o', name, ...flags])
    return readFileSync(join(box.project, name), 'latin1')
  }
  expect(await exported('s.MD')).toMatch(/^# /)
  expect(await exported('s.html')).toMatch(/^<!doctype/i)
  expect(await exported('s.md', '--format', 'json')).toMatch(/^\{/)
  expect((await exported('s.json', '--format', 'bundle')).slice(0, 2)).toBe('\x1f\x8b')

  const { stdout, stderr } = await box.run(['export', '-o', '-', '--format', 'json'])
  expect(JSON.parse(stdout).session.title).toBe('rename the widget')
  expect(stderr).toBe('')
  expect(await box.run(['export', '-o', '-', '--json'])).toMatchObject({ code: 2, stdout: '' })
  expect(readdirSync(box.project)).not.toContain('-')
})
