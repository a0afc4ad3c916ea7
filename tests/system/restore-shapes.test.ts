// What a restore writes, checked against what agents and providers are known to refuse. tests/agents asks the agents.
import { readFileSync, rmSync, statSync, truncateSync, utimesSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { expect, test } from 'vitest'
import { requireAgent } from '../../packages/daemon/src/system/agents/index.ts'
import { toLines } from '../../packages/daemon/src/system/agents/records.ts'
import { claudeTranscript } from '../support/claude-transcript.ts'
import { call, header, item, output, reply, threadId, user } from '../support/codex-rollouts.ts'
import { sandbox } from '../support/sandbox.ts'
import { put } from '../support/scratch.ts'

const ISO_TIME = /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z$/

function start() {
  const box = sandbox()
  for (const name of ['claude', 'codex', 'pi']) box.program(name)
  async function restore(id, agent, ...options) {
    await box.json(['sync'])
    const restored = await box.json(['restore', id, '--agent', agent, ...options])
    const { path } = requireAgent(agent).transcripts.find(box.env, restored.nativeId)
    const text = readFileSync(path, 'utf8')
    const records = text.trimEnd().split('\n')
    return { ...restored, path, text, records: records.map((line) => JSON.parse(line)) }
  }
  function rollout(...records) {
    const path = join(box.home, `.codex/sessions/2026/01/02/rollout-2026-01-02T10-00-00-${threadId(1)}.jsonl`)
    put(path, toLines([header(threadId(1), { cwd: box.project }), ...records]))
    return threadId(1)
  }
  return { ...box, restore, rollout, transcript: claudeTranscript(box.home, box.project) }
}

test('a session that expired is put back with a new date, and again whenever its agent destroys it', async () => {
  const { transcript, restore, json } = start()
  transcript.turn('fix login', 'fixed')
  const original = readFileSync(transcript.path, 'utf8')
  utimesSync(transcript.path, new Date('2020-01-01'), new Date('2020-01-01'))
  await json(['sync'])
  for (const _ of ['expired', 'deleted by a resume']) {
    rmSync(transcript.path)
    expect(await restore(transcript.id, 'claude')).toMatchObject({ mode: 'put-back', text: original })
    expect(statSync(transcript.path).mtime.getFullYear()).toBeGreaterThan(2020)
  }
  truncateSync(transcript.path)
  expect((await restore(transcript.id, 'claude')).text).toContain('fix login')
})

test('a rollout has ISO times, opens with its header, and is named by whole seconds', async () => {
  const { transcript, restore } = start()
  transcript.turn('fix login', 'fixed')
  const { nativeId, path, records } = await restore(transcript.id, 'codex')
  expect(basename(path)).toMatch(new RegExp(`^rollout-\\d{4}-\\d\\d-\\d\\dT\\d\\d-\\d\\d-\\d\\d-${nativeId}\\.jsonl$`))
  expect(records[0]).toMatchObject({
    type: 'session_meta',
    payload: { id: nativeId, timestamp: expect.stringMatching(ISO_TIME) },
  })
  for (const { timestamp } of records) expect(timestamp).toMatch(ISO_TIME)
})

test.for([
  ['claude', { id: expect.stringMatching(/^msg_/), type: 'message', stop_reason: expect.any(String) }, 'input'],
  ['pi', { api: expect.any(String), provider: expect.any(String), stopReason: expect.any(String) }, 'arguments'],
])(
  'replies for %s have whole envelopes, objects as inputs and no results, and a newline ends the file',
  async (shape) => {
    const [agent, envelope, input] = shape
    const { rollout, restore } = start()
    const id = rollout(
      user('go'),
      call('c', 'tool', {}, { arguments: 'no JSON' }),
      output('c', 'the result'),
      reply('ok'),
    )
    const { records, text } = await restore(id, agent)
    const replies = records.flatMap(({ message }) => (message?.role === 'assistant' ? message : []))
    for (const each of replies) expect(each).toMatchObject({ ...envelope, usage: expect.any(Object) })
    expect(replies.flatMap(({ content }) => content.flatMap((block) => block[input] ?? []))).toEqual([
      { input: 'no JSON' },
    ])
    expect([JSON.stringify(replies).includes('the result'), text.includes('the result')]).toEqual([false, true])
    expect(text.at(-1)).toBe('\n')
  },
)

test('a usage-limit notice and signed thinking stay out of a copy, which ends on a reply with a msg_ id', async () => {
  const { transcript, restore } = start()
  transcript.prompt('fix login')
  const content = [{ type: 'thinking', thinking: 'private', signature: 'c2lnbmVk' }]
  transcript.chain({ type: 'assistant', message: { id: 'msg_1', role: 'assistant', content } })
  transcript.limit()
  const { mode, records, text } = await restore(transcript.id, 'claude', '--budget', '5000')
  expect(mode).toBe('native')
  expect(text).not.toMatch(/<synthetic>|isApiErrorMessage|"thinking"|c2lnbmVk/)
  expect(records.findLast(({ message }) => message).message).toMatchObject({
    role: 'assistant',
    id: expect.stringMatching(/^msg_/),
  })
})

test('reasoning items, encrypted or not, stay out of a copy even for Codex', async () => {
  const { rollout, restore } = start()
  const blocks = [{ type: 'reasoning_text', text: 'pondering' }]
  const reasoning = item('reasoning', { id: 'rs_1', summary: blocks, content: blocks, encrypted_content: 'gAAAAB' })
  const { mode, text } = await restore(rollout(user('go'), reasoning, reply('gone')), 'codex', '--budget', '5000')
  expect([mode, text.includes('gone')]).toEqual(['native', true])
  expect(text).not.toMatch(/"reasoning"|encrypted_content|rs_1|pondering/)
})

test('a brief goes by file, so that no argument grows with the session', async () => {
  const { transcript, json } = start()
  transcript.turn(`Mend the parser. ${'It fails on this. '.repeat(20_000)}`, 'ok')
  await json(['sync'])
  const { command } = await json(['restore', transcript.id, '--agent', 'codex', '--brief'])
  expect(command.join(' ').length).toBeLessThan(2000)
  expect(readFileSync(/\/\S+\.md/.exec(command.at(-1))[0], 'utf8')).toContain('Mend the parser')
})

test("a compacted history too long for the target's window arrives as the latest summary and what follows, and the rest is owned up to", async () => {
  const { transcript, restore, run } = start()
  for (const summary of ['the older summary', 'the latest summary']) {
    transcript.prompt(`work towards ${summary}`)
    for (let step = 0; step < 1500; step++)
      transcript.tool('Bash', { command: `make ${step}` }, 'a line of output\n'.repeat(40))
    transcript.compact(summary)
  }
  transcript.turn('what follows', 'its answer')
  const { receipt, records } = await restore(transcript.id, 'pi')
  const sent = JSON.stringify(records.map(({ message }) => message?.content))
  expect(sent).toMatch(/the latest summary.*what follows.*its answer/)
  expect(sent.split('the older summary').length).toBe(sent.split('work towards the older summary').length)
  expect(sent.length / 4).toBeLessThan(receipt.window.tokens / 2)
  expect(sent).toMatch(/\d+ messages left out/)
  const { stdout } = await run(['restore', transcript.id, '--agent', 'pi', '--dry-run'])
  expect(stdout.replaceAll(',', '')).toMatch(new RegExp(`Left out +${receipt.leftOut} messages`))
})

test('for a directory whose name is cut and hashed, a restore takes the folder that Claude Code made for it', async () => {
  const { home, restore, rollout } = start()
  const [neighbour, cwd] = ['a', 'b'].map((name) => dirname(put(join(home, 'deep'.repeat(50), name, 'file'), '')))
  const folderOf = (hash) => join(home, '.claude/projects', `${cwd.replace(/\W|_/g, '-').slice(0, 200)}-${hash}`)
  for (const [hash, directory] of [
    ['1', neighbour],
    ['2', cwd],
  ])
    put(
      join(folderOf(hash), `${hash}.jsonl`),
      toLines([{ type: 'user', uuid: hash, cwd: directory, message: { content: 'hi' } }]),
    )
  const { path } = await restore(rollout(user('go'), reply('ok')), 'claude', '--dir', cwd)
  expect(dirname(path)).toBe(folderOf('2'))
})
