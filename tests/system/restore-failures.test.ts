import { existsSync, readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { claudeTranscript } from '../support/claude-transcript.ts'
import { plantFixture } from '../support/fixtures.ts'
import { sandbox } from '../support/sandbox.ts'
import { put } from '../support/scratch.ts'
import { openTerminal, withOwnPath } from '../support/tmux-terminal.ts'

const appServer = (message) => `#!/bin/sh
read line; echo '{"id":1,"result":{}}'; read line; read line
echo '{"id":2,"error":{"code":-32600,"message":"${message}"}}'`

const FAILURES = {
  'says that it has no such session': {
    agent: 'claude-code',
    stage: (box) => box.program('claude', '#!/bin/sh\necho "No conversation found with session ID: x" >&2; exit 1'),
    reason: 'Claude Code does not know the session',
  },
  'cannot read the session': {
    agent: 'codex',
    stage: (box) => box.program('codex', appServer('failed to read session metadata')),
    reason: 'Codex does not know the session',
  },
  'reports an import that made no session': {
    agent: 'hermes',
    stage: (box) => box.program('hermes', '#!/bin/sh\necho "--from. Imported claude session as 20260101_1"'),
    reason: 'not among its sessions',
  },
  'has a store that cannot be written to': {
    agent: 'gemini',
    stage(box) {
      box.program('gemini')
      put(join(box.home, '.gemini/tmp'), '')
    },
    reason: 'could not be written into Gemini CLI',
  },
}

test.each(Object.entries(FAILURES))(
  'when the target %s, the error says why and gives a command that works',
  async (_, { agent, stage, reason }) => {
    const box = sandbox()
    plantFixture(box.home, 'pi', 'tools', { cwd: box.project })
    stage(box)
    const { code, stdout, stderr } = await box.run(['restore', '--agent', agent, '--dir', '.'])
    expect({ code, stdout, stderr }).toEqual({ code: 1, stdout: '', stderr: expect.stringContaining(reason) })

    const offered = /brief: handshake (.*--dir .* --brief)$/m.exec(stderr)[1].split(' ')
    expect(await box.json(offered)).toMatchObject({ mode: 'brief', agent, source: { agent: 'pi' } })
  },
)

test.each([
  ['claude', '#!/bin/sh\necho "error: unknown option --bare" >&2; exit 1'],
  ['codex', appServer('Invalid request: unknown variant')],
])('a %s that cannot be asked does not fail the restore', async (agent, script) => {
  const box = sandbox()
  plantFixture(box.home, 'pi', 'tools', { cwd: box.project })
  box.program(agent, script)
  expect(await box.json(['restore', '--agent', agent])).toMatchObject({ mode: 'native' })
})

test.each([
  ['project', '.pi/settings.json'],
  ['home', '.pi/agent/settings.json'],
])("a session in the folder that Pi's %s settings put in the project counts as written", async (owner, settings) => {
  const box = sandbox()
  claudeTranscript(box.home, box.project).turn('fix login', 'fixed')
  box.program('pi')
  put(join(box[owner], settings), '{"sessionDir": "chats"}')
  const { mode, nativeId } = await box.json(['restore', '--agent', 'pi'])
  expect(mode).toBe('native')

  await box.json(['sync'])
  rmSync(join(box.project, 'chats'), { recursive: true })
  expect(await box.json(['restore', nativeId, '--agent', 'pi'])).toMatchObject({ mode: 'put-back', nativeId })
})

function atTerminal() {
  const box = withOwnPath(sandbox())
  claudeTranscript(box.home, box.project).turn('fix login', 'fixed')
  return { ...box, terminal: openTerminal(box, { columns: 200 }) }
}

test('in a terminal, Enter starts from the brief when the session cannot be written', async () => {
  const { terminal, ...box } = atTerminal()
  box.program('pi', '#!/bin/sh\necho "started with: $1"')
  put(join(box.home, '.pi/agent/sessions'), '')
  terminal.run('handshake restore --agent pi; echo "exit $?"')
  await terminal.shows(/could not be written into Pi[\s\S]*Start from the brief instead\?/)
  terminal.press('Enter')
  await terminal.shows(/started with: \[Handshake][\s\S]*exit 0/)
})

test('an agent that gives up as it starts gets the brief, in the worktree that was made for it', async () => {
  const { terminal, ...box } = atTerminal()
  box.git('commit', '-q', '--allow-empty', '-m', 'Start')
  await box.json(['checkpoint'])
  box.program('pi', '#!/bin/sh\n[ "$1" = --session ] && { echo "No session found"; exit 1; }\necho "brief in $PWD"')
  terminal.run('handshake restore --agent pi --worktree ../second; echo "exit $?"')
  await terminal.shows(/No session found\nPi ended with exit code 1[\s\S]*Start from the brief instead\?/)
  terminal.press('Enter')
  await terminal.shows(/brief in \S+\/second\nexit 0/)
})

test("saying no keeps the agent's exit code, and a launch is not preceded by a question to the agent", async () => {
  const { terminal, ...box } = atTerminal()
  plantFixture(box.home, 'pi', 'tools', { cwd: box.project })
  const [{ id }] = await box.json(['list', '--agent', 'pi'])
  box.program('claude', '#!/bin/sh\necho "$1" >>"$HOME/starts"; exit 7')
  terminal.run(`handshake restore ${id} --agent claude; echo "exit $?"`)
  await terminal.shows('Start from the brief instead?')
  terminal.press('n')
  await terminal.shows('exit 7')
  expect(readFileSync(join(box.home, 'starts'), 'utf8')).toBe('--resume\n')
  expect(existsSync(join(box.home, '.handshake/handoffs'))).toBe(false)
})
