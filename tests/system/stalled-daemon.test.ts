// A hook waits 600 ms for the daemon. After that its event is in the spool, and still waits on the daemon's socket too.
import { readdirSync } from 'node:fs'
import { expect, test } from 'vitest'
import { locateHome } from '../../packages/core/src/home.ts'
import { claudeTranscript } from '../support/claude-transcript.ts'
import { hookFromAgent } from '../support/hook-from-agent.ts'
import { endProcess, eventually, sandbox } from '../support/sandbox.ts'

async function withDaemon() {
  const box = sandbox()
  const transcript = claudeTranscript(box.home, box.project)
  transcript.turn('go', 'done')
  await box.json(['sync'])
  const { pid } = box.daemon()
  return {
    box,
    transcript,
    hook: (event, fields = {}) => box.run(['hook', 'claude'], { input: transcript.hook(event, fields) }),
    async stalled(meanwhile) {
      process.kill(pid, 'SIGSTOP')
      const result = await meanwhile()
      expect(readdirSync(locateHome(box.env).spool)).not.toEqual([])
      process.kill(pid, 'SIGCONT')
      return result
    },
  }
}

test("a hook that gave up on the daemon still names its agent's process", async () => {
  const { box, transcript, stalled } = await withDaemon()
  const agent = await stalled(() => hookFromAgent(box, transcript.hook('UserPromptSubmit')))
  expect(await box.json(['status'])).toMatchObject([{ status: 'running' }])
  await endProcess(agent)
  await eventually(async () => expect(await box.json(['status'])).toEqual([]))
})

test('hooks that gave up count once each, in their order, by the next command', async () => {
  const { box, transcript, hook, stalled } = await withDaemon()
  await stalled(async () => {
    for (const event of ['UserPromptSubmit', 'PermissionRequest', 'SessionEnd']) await hook(event)
  })
  const { transitions } = await box.json(['show', transcript.id])
  expect(transitions.map(({ status }) => status).slice(-3)).toEqual(['running', 'waiting', 'stopped'])
  expect(readdirSync(locateHome(box.env).spool)).toEqual([])
})

test('a note is not spent on a hook that gave up, and goes to the next one', async () => {
  const { box, transcript, hook, stalled } = await withDaemon()
  const cut = claudeTranscript(box.home, box.project)
  cut.prompt('fix login')
  cut.limit()
  await box.json(['sync'])
  await stalled(() => hook('SessionStart', { source: 'startup' }))
  await box.json(['sync'])
  const answer = await box.http('/hooks/claude-code', JSON.parse(transcript.hook('SessionStart', { source: 'resume' })))
  expect(await answer.text()).toMatch(/fix login.*usage limit/)
})
