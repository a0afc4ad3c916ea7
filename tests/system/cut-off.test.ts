import { appendFileSync, readdirSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { CONTINUE_PROMPT } from '../../packages/daemon/src/model/marks.ts'
import { claudeTranscript, wordsOf } from '../support/claude-transcript.ts'
import { sandbox } from '../support/sandbox.ts'

const REQUEST = 'Now rename the cookie'

async function cutOff() {
  const box = sandbox()
  for (const name of ['claude', 'codex', 'pi']) box.program(name)
  const transcript = claudeTranscript(box.home, box.project)
  transcript.turn('Fix login', 'Fixed')
  const { id: checkpoint } = await box.json(['checkpoint', transcript.id])
  transcript.prompt(REQUEST)
  transcript.call('c1', 'Bash', { command: 'npm run rename' })
  transcript.limit()
  await box.json(['sync'])

  /** Gives the copy's native id, its title and everything in it. */
  async function restore(session: string, agent: string, ...more: string[]) {
    const { nativeId } = await box.json(['restore', session, '--agent', agent, ...more])
    const copy = await box.json(['show', nativeId])
    return { nativeId, title: copy.session.title, words: wordsOf(copy.messages) }
  }
  return { box, id: transcript.id, checkpoint, restore }
}

function expectNote(words: string[], agent: string) {
  const [note, last] = words.slice(-2)
  expect(note).toMatch(/^\[Handshake\] /)
  expect(note).toContain(`A usage limit in ${agent} cut the work off`)
  expect(note).toContain(`The request in progress:\n\n> ${REQUEST}\n`)
  expect(note).toMatch(/This call was unfinished.*`npm run rename`/)
  expect(last).toMatch(/^\[Handshake\] .*not finished/)
  expect(words.join('\n')).not.toMatch(/hit your|Ready to carry on/)
  expect(words.filter((text) => text.includes('[Handshake]'))).toHaveLength(2)
}

test('the note and the brief say what a limit cut off, on any budget, but not of an earlier moment', async () => {
  const { box, id, checkpoint, restore } = await cutOff()
  const small = await restore(id, 'codex', '--budget', '500')
  expectNote(small.words, 'claude-code')
  // Nothing has been done in the copy since.
  expectNote((await restore(small.nativeId, 'pi')).words, 'claude-code')
  expect((await box.run(['handoff', id])).stdout).toContain(`The request in progress:\n\n> ${REQUEST}\n`)
  expect((await restore(id, 'codex', '--at', checkpoint)).words.join()).not.toContain('usage limit')
})

test("over three agents, the request is the user's own and never Handshake's prompt", async () => {
  const { box, id, restore } = await cutOff()
  const second = await restore(id, 'codex')
  const folder = join(box.home, '.codex/sessions')
  const rollout = readdirSync(folder, { recursive: true }).find((name) => name.includes(second.nativeId))
  // As Codex takes the prompt, and with the quotes that `opencode run` adds.
  const prompts = [CONTINUE_PROMPT, `"${CONTINUE_PROMPT}"`].map((text) => ({
    type: 'response_item',
    payload: { type: 'message', role: 'user', content: [{ type: 'input_text', text }] },
  }))
  const error = { message: 'You’ve hit your usage limit.', codex_error_info: 'usage_limit_exceeded' }
  for (const record of [...prompts, { type: 'event_msg', payload: { type: 'task_complete', error } }])
    appendFileSync(join(folder, rollout), `${JSON.stringify({ timestamp: new Date(), ...record })}\n`)
  await box.json(['sync'])

  expect(await box.json(['handoff', second.nativeId])).toMatchObject({
    goal: 'Fix login',
    instructions: [REQUEST],
    cutOff: { agent: 'codex', request: REQUEST, call: 'npm run rename' },
  })
  const third = await restore(second.nativeId, 'pi')
  expect(third.title).toBe('Fix login')
  expectNote(third.words, 'codex')
})
