import { join } from 'node:path'
import { expect, test } from 'vitest'
import { claudeTranscript } from '../support/claude-transcript.ts'
import { overStdio } from '../support/mcp-client.ts'
import { sandbox } from '../support/sandbox.ts'
import { put } from '../support/scratch.ts'

test('a handoff that the CLI or an agent saves is resumed, listed and archived by either', async () => {
  const box = sandbox()
  claudeTranscript(box.home, box.project).turn('fix login', 'Half done.')
  expect((await box.run(['checkpoint', '--topic', 'login'])).stdout).toContain('Handoff "login"')

  const { call } = await overStdio(box)
  expect((await call('resume_handoff')).text).toMatch(/matches.*Half done.*<\/handshake-record>\n.*confirm/s)
  const saved = await call('checkpoint_session', { objective: 'Add billing', pending: ['tax', 'invoices'] })
  expect(saved.text).toContain('Pending items: 2')

  await call('archive_handoff', { topic: 'billing' })
  expect((await box.run(['handoff-ls'])).stdout).toMatch(/Add billing +archived.*login +active/s)
  expect(await box.json(['handoff-archive', 'login'])).toMatchObject({ status: 'archived' })
  expect((await call('resume_handoff')).data.kind).toBe('session')
})

test('after a rewind, resuming compares the tree with what the conversation last saw, not with the undo', async () => {
  const box = sandbox()
  const file = put(join(box.project, 'a.txt'), 'seen\n')
  claudeTranscript(box.home, box.project).turn('fix login', 'Half done.')
  const { id } = await box.json(['checkpoint'])
  put(file, 'discarded\n')
  await box.json(['rewind', id, '--yes'])

  const { call } = await overStdio(box)
  expect((await call('resume_handoff')).text).toContain('The working tree matches it.')
})
