import { readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { claudeTranscript, wordsOf } from '../../../../../../tests/support/claude-transcript.ts'
import { plantFixture } from '../../../../../../tests/support/fixtures.ts'
import { memoryStore } from '../../../../../../tests/support/saved.ts'
import { put, scratchFolder } from '../../../../../../tests/support/scratch.ts'
import { partsOf } from '../../../model/message.ts'
import { claudeCode } from './index.ts'

function start() {
  const HOME = scratchFolder()
  const store = memoryStore()
  const transcript = claudeTranscript(HOME, '/home/dev/app')
  const save = () => store.save(claudeCode, claudeCode.transcripts.find({ HOME }, transcript.id))
  return { ...transcript, HOME, store, save, words: async () => wordsOf((await save()).messages) }
}

function recorded(scenario) {
  const HOME = scratchFolder()
  plantFixture(HOME, 'claude-code', scenario)
  return memoryStore().saveAll(claudeCode, { HOME })
}

describe('recorded sessions', () => {
  test('every call has its result, with the whole of a large output and its images', async () => {
    const [{ session, messages, skipped }] = await recorded('tools')
    const calls = partsOf(messages, 'tool_call')
    const results = partsOf(messages, 'tool_result')
    expect(results.map(({ callId }) => callId).sort()).toEqual(calls.map(({ id }) => id).sort())
    expect(new Set(calls.map(({ action }) => action?.kind))).toEqual(new Set(['shell', 'read', 'edit', 'write']))
    expect(results.find(({ file }) => file).output.length).toBeGreaterThan(30_000)
    expect(results.flatMap(({ images = [] }) => images)[0].data).toMatch(/^iVBOR/)
    expect(results.filter(({ isError }) => isError)).toHaveLength(1)
    expect(JSON.stringify(messages)).not.toContain('system-reminder')
    expect(session).toMatchObject({ cwd: '/home/dev/app', status: 'stopped', messageCount: messages.length })
    expect(skipped).toEqual([])
  })

  test('a subagent is saved under its parent and the call that started it', async () => {
    const [parent, child] = await recorded('subagent')
    const call = partsOf(parent.messages, 'tool_call').find(({ action }) => action?.kind === 'subagent')
    expect(child.session).toMatchObject({ parentNativeId: parent.session.nativeId, parentCallId: call.id })
    expect(wordsOf(child.messages)[0]).toBe(call.action.task)
  })

  test('a compaction keeps the turns before it, and its command is no prompt', async () => {
    const [{ messages }] = await recorded('compaction')
    expect(messages.map(({ role }) => role).join(' ')).toBe(
      'user assistant tool assistant user assistant system user assistant',
    )
    expect(partsOf(messages, 'summary')[0].text).not.toMatch(/being continued|full transcript/)
  })

  test('a usage limit is a notice and a status, not a reply', async () => {
    const [{ session, messages }] = await recorded('usage-limit')
    expect(session).toMatchObject({ status: 'error', statusReason: 'usage limit' })
    expect(messages.at(-1)).toMatchObject({ role: 'system', parts: [{ type: 'notice', kind: 'error' }] })
  })
})

describe('the live branch', () => {
  test('a rewind drops the abandoned turns, also when they were saved before it', async () => {
    const t = start()
    t.turn('one', 'a')
    const fork = t.chain({ type: 'system', subtype: 'turn_duration' })
    t.turn('two', 'b')
    await t.save()
    t.prompt('three', { parentUuid: fork })
    expect(await t.words()).toEqual(['one', 'a', 'three'])
    expect((await t.save()).session.messageCount).toBe(3)
  })

  test('rewinding the first prompt takes it out of the title too', async () => {
    const t = start()
    t.turn('drop the database', 'a')
    t.prompt('back it up', { parentUuid: null })
    expect((await t.save()).session).toMatchObject({ title: 'back it up', messageCount: 1 })
  })

  test.each([0, 1])('parallel results are all kept when the next reply follows result %i', async (index) => {
    const t = start()
    t.prompt('go')
    const calls = ['c1', 'c2'].map((id) => t.call(id, 'Bash', { command: id }, 'msg_same'))
    const results = [t.result('c2', 'second', { parentUuid: calls[1] })]
    await t.save()
    results.push(t.result('c1', 'first', { parentUuid: calls[0] }))
    t.reply('done', { parentUuid: results[index] })
    expect(await t.words()).toEqual(['go', 'second', 'first', 'done'])
  })

  test('a parallel call whose line is damaged does not take the other calls and results with it', async () => {
    const t = start()
    t.prompt('go')
    const calls = ['c1', 'c2'].map((id) => t.call(id, 'Bash', { command: id }, 'msg_same'))
    t.raw('{"uuid":"third call","ty\n')
    for (const [index, parentUuid] of ['third call', ...calls.toReversed()].entries())
      t.result(`c${3 - index}`, `output ${3 - index}`, { parentUuid })
    expect(await t.words()).toEqual(['go', 'output 3', 'output 2', 'output 1'])
  })

  test("the user's words beside one parallel result outlast the next result", async () => {
    const t = start()
    t.prompt('go')
    const calls = ['c1', 'c2'].map((id) => t.call(id, 'Bash', { command: id }, 'msg_same'))
    t.result('c1', "The user doesn't want to proceed, the user said: use make", { parentUuid: calls[0] })
    t.result('c2', 'second', { parentUuid: calls[1] })
    expect((await t.words()).slice(-2)).toEqual(['use make', 'second'])
  })

  test('last-prompt selects another branch, or ends the history when explicit', async () => {
    const t = start()
    const root = t.turn('one', 'a')
    const oldTip = t.turn('two', 'b')
    t.prompt('three', { parentUuid: root })
    t.line({ type: 'last-prompt', leafUuid: root })
    expect(await t.words()).toEqual(['one', 'a', 'three'])
    t.line({ type: 'last-prompt', leafUuid: oldTip })
    expect(await t.words()).toEqual(['one', 'a', 'two', 'b'])
    t.line({ type: 'last-prompt', leafUuid: root, explicit: true })
    expect(await t.words()).toEqual(['one', 'a'])
  })

  test('a rewind straight after a compaction abandons the summary', async () => {
    const t = start()
    const uuids = [t.turn('one', 'a'), t.turn('two', 'b')]
    const compactMetadata = { preservedMessages: { uuids } }
    t.chain({
      type: 'system',
      subtype: 'compact_boundary',
      parentUuid: null,
      logicalParentUuid: uuids[1],
      compactMetadata,
    })
    t.prompt('summary', { isCompactSummary: true })
    t.prompt('three', { parentUuid: uuids[0] })
    expect(await t.words()).toEqual(['one', 'a', 'three'])
  })

  test('rows that are appended again under the same uuid are saved once', async () => {
    const t = start()
    t.turn('one', 'a')
    const earlier = readFileSync(t.path, 'utf8')
    const tip = t.turn('two', 'b')
    t.raw(earlier.replaceAll('/home/dev/app', '/home/dev/elsewhere'))
    t.prompt('three', { parentUuid: tip })
    expect(await t.words()).toEqual(['one', 'a', 'two', 'b', 'three'])
  })

  test('a parent that was never written, and a cycle, are bridged by file order and counted', async () => {
    const t = start()
    t.turn('one', 'a')
    t.prompt('two', { parentUuid: 'y', uuid: 'x' })
    t.reply('b', { parentUuid: 'x', uuid: 'y' })
    t.prompt('three', { parentUuid: 'never-written' })
    expect(await t.words()).toEqual(['one', 'a', 'two', 'b', 'three'])
    expect((await t.save()).skipped).toEqual([{ kind: '(missing parent)', count: 2 }])
  })
})

test('a million blank lines in a summary do not hang the reader', async () => {
  const t = start()
  t.compact(`a${'\n'.repeat(1_000_000)}b\n\nPlease continue the conversation from where we left off.`)
  expect((await t.words()).map(({ length }) => length)).toEqual([1_000_002])
})

test('projects whose names share one folder are told apart by their records', async () => {
  const HOME = scratchFolder()
  const directories = ['/app/a.b', '/app/a_b', '/app/a日b']
  const transcripts = directories.map((cwd) => claudeTranscript(HOME, cwd))
  for (const transcript of transcripts) transcript.prompt('go')
  expect(new Set(transcripts.map(({ path }) => dirname(path))).size).toBe(1)
  const saved = await memoryStore().saveAll(claudeCode, { HOME })
  expect(saved.map(({ session }) => session.project).sort()).toEqual(directories)
})

describe("the user's own words", () => {
  test('leave out injected context and local commands, and keep skills and prompts typed mid-turn', async () => {
    const t = start()
    t.prompt('<local-command-caveat>x</local-command-caveat>', { isMeta: true })
    t.prompt('<command-name>/model</command-name><command-args>opus</command-args>')
    t.prompt('<local-command-stdout>Set model</local-command-stdout>')
    t.prompt([
      { type: 'text', text: '<ide_opened_file>a.ts</ide_opened_file>' },
      { type: 'text', text: '<system-reminder>rules</system-reminder>\nFix <b>login</b>' },
    ])
    t.chain({
      type: 'attachment',
      attachment: { type: 'queued_command', prompt: 'and logout', origin: { kind: 'human' } },
    })
    t.prompt(
      '<command-message>review</command-message><command-name>/review</command-name><command-args>42</command-args>',
    )
    const { session, messages } = await t.save()
    expect(wordsOf(messages)).toEqual(['Fix <b>login</b>', 'and logout', '/review 42'])
    expect(session.title).toBe('Fix <b>login</b>')
  })

  test("a title that the user gave outlasts the agent's", async () => {
    const t = start()
    t.turn('one', 'a')
    t.line({ type: 'custom-title', customTitle: 'Mine' })
    t.line({ type: 'ai-title', aiTitle: 'Generated' })
    expect((await t.save()).session.title).toBe('Mine')
  })

  test('the directory is where the session began, not where the shell went', async () => {
    const t = start()
    t.prompt('one')
    await t.save()
    t.reply('a', { cwd: '/tmp/elsewhere' })
    expect((await t.save()).session.cwd).toBe('/home/dev/app')
  })
})

test('a side file outside the session folder is not read', async () => {
  const t = start()
  put(join(dirname(t.path), 'secret.txt'), 'secret')
  t.prompt('go')
  t.tool('Bash', { command: 'x' }, '<persisted-output>\nSaved to: /x/tool-results/..\n')
  t.tool('Bash', { command: 'x' }, `<persisted-output>\nSaved to: ${dirname(t.path)}/secret.txt\n`)
  expect(await t.words()).not.toContain('secret')
})

test('an unknown record is counted and costs nothing else', async () => {
  const t = start()
  t.prompt('one')
  t.line({ type: 'hologram' })
  t.chain({ type: 'hologram' })
  t.reply('a')
  const { messages, skipped } = await t.save()
  expect([wordsOf(messages), skipped]).toEqual([['one', 'a'], [{ kind: 'hologram', count: 2 }]])
})
