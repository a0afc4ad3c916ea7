import { spawn } from 'node:child_process'
import { describe as describeProcess } from '@handshake/core/processes'
import { expect, onTestFinished, test } from 'vitest'
import { claudeTranscript } from '../../../../../tests/support/claude-transcript.ts'
import { plantFixture } from '../../../../../tests/support/fixtures.ts'
import { memoryStore } from '../../../../../tests/support/saved.ts'
import { scratchFolder } from '../../../../../tests/support/scratch.ts'
import { script } from '../../../../../tests/support/scratch-repository.ts'
import { claudeCode } from '../../system/agents/claude-code/index.ts'
import { requireAgent } from '../../system/agents/index.ts'
import { bindProcess } from '../../system/store/processes.ts'
import { followHeadlessClients } from './headless-clients.ts'

test.for(['claude-code', 'codex', 'opencode', 'kilo', 'copilot'])(
  'a recorded headless run of %s has stopped, with no hook to say so',
  async (name) => {
    const [HOME, agent] = [scratchFolder(), requireAgent(name)]
    const { nativeId } = plantFixture(HOME, name, 'tools')
    const { session, respondedAt } = await memoryStore().save(agent, agent.transcripts.find({ HOME }, nativeId))
    expect([session.status, typeof respondedAt]).toEqual(['stopped', 'number'])
  },
)

test('a run that goes on, on a screen or in a process that is known, is idle', async () => {
  const [HOME, store] = [scratchFolder(), memoryStore()]
  const transcript = claudeTranscript(HOME, '/app')
  async function after(entrypoint: string) {
    transcript.prompt('Go on', { entrypoint })
    transcript.reply('Done.', { entrypoint })
    return (await store.save(claudeCode, claudeCode.transcripts.find({ HOME }, transcript.id))).session
  }
  const { id, status } = await after('sdk-cli')
  expect([status, (await after('cli')).status]).toEqual(['stopped', 'idle'])
  bindProcess(store.db, id, { pid: process.pid, started: '' })
  expect((await after('sdk-cli')).status).toBe('idle')
})

// Elsewhere a script's process has the name of its shell.
test.runIf(process.platform === 'linux')("a shared server's turn stops only for a headless client", () => {
  const opencode = requireAgent('opencode')
  const program = script(`${scratchFolder()}/shared-agent`, 'read line')
  const [cwd, elsewhere] = [scratchFolder(), scratchFolder()]
  function start(cwd: string, ...args: string[]) {
    const child = spawn(program, args, { cwd })
    onTestFinished(() => void child.kill())
    return describeProcess(child.pid)
  }
  // The first argument is the script, which its shell was given.
  const agent = { ...opencode, runner: { ...opencode.runner, roleOf: (args) => opencode.runner.roleOf(args.slice(1)) } }
  const [server, follow] = [start(elsewhere, 'serve', '--service'), followHeadlessClients()]
  const begin = (nativeId: string) => follow(agent, { nativeId, cwd, event: 'start' }, server)
  const end = (nativeId: string) => follow(agent, { nativeId, event: 'response', status: 'idle' }, server).status
  start(elsewhere, 'run', 'Of another project')
  start(cwd, 'run', '--standalone', 'With a server of its own')
  begin('before')
  start(cwd, 'run', 'Mend it')
  begin('run')
  begin('meanwhile')
  expect(['before', 'run', 'meanwhile'].map(end)).toEqual(['idle', 'stopped', 'idle'])
})
