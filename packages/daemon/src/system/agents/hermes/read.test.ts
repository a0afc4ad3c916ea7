import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { hermesDatabase } from '../../../../../../tests/support/hermes-database.ts'
import { memoryStore } from '../../../../../../tests/support/saved.ts'
import { scratchFolder } from '../../../../../../tests/support/scratch.ts'
import { partsOf, textOf } from '../../../model/message.ts'
import { hermes } from './index.ts'

const SUMMARY = '[CONTEXT COMPACTION — REFERENCE ONLY] So far.'

describe.each([27, 33] as const)('schema %i', (version) => {
  function start() {
    const env = { HOME: scratchFolder() }
    const { db, session } = hermesDatabase(join(env.HOME, '.hermes'), version)
    const store = memoryStore()
    const save = (id = 'a') => store.save(hermes, hermes.transcripts.find(env, id))
    const words = async () => (await save()).messages.map((message) => textOf(message) || message.parts[0]?.type)
    return { env, db, session, store, save, words, chat: session('a', { title: 'Login', model: 'm1' }) }
  }

  test('saves images, reasoning, calls and failures, and leaves scaffolding out', async () => {
    const { chat, save } = start()
    const image = { type: 'image_url', image_url: { url: 'data:image/png;base64,AAAA' } }
    chat.say('user', `\0json:${JSON.stringify([{ type: 'text', text: 'look' }, image])}`)
    const call = { id: 'c1', function: { name: 'terminal', arguments: '{"command":"ls"}' } }
    chat.say('assistant', null, { reasoning: 'hm', tool_calls: JSON.stringify([call]) })
    chat.say('tool', '{"output":"no","exit_code":2}', { tool_call_id: 'c1' })
    expect((await save()).session.status).toBe('running')
    chat.say('user', 'nudge', { display_kind: 'hidden' })
    chat.say('assistant', '', { codex_message_items: '[{"content":[{"type":"output_text","text":"done"}]}]' })

    const { session, messages } = await save()
    expect(session).toMatchObject({ title: 'Login', model: 'm1', status: 'idle' })
    expect(messages.map(({ parts }) => parts)).toMatchObject([
      [{ text: 'look' }, { type: 'image', data: 'AAAA' }],
      [{ type: 'reasoning' }, { action: { kind: 'shell', command: 'ls' } }],
      [{ callId: 'c1', isError: true }],
      [{ text: 'done' }],
    ])
  })

  test('a compaction neither loses early turns nor repeats the retained ones', async () => {
    const { chat, db, words } = start()
    chat.turn('one', '1')
    chat.turn('two', '2')
    await words()
    db.exec('UPDATE messages SET active = 0, compacted = id <= 2')
    chat.say('user', SUMMARY)
    db.exec(`INSERT INTO messages (session_id, role, content, timestamp)
      SELECT session_id, role, content, timestamp FROM messages WHERE id IN (3, 4)`)
    await words()
    chat.turn('three', '3')
    expect(await words()).toEqual(['one', '1', 'two', '2', 'summary', 'three', '3'])
  })

  test('a prompt that shares its row with a summary is kept', async () => {
    const { chat, save } = start()
    chat.say('user', `${SUMMARY}\n--- END OF CONTEXT SUMMARY — respond to the message below ---\ngo on`)
    const { messages } = await save()
    expect([partsOf(messages, 'summary')[0]?.text, messages.map(textOf)]).toEqual([SUMMARY, ['', 'go on']])
  })

  test.each(['UPDATE messages SET active = 0', 'DELETE FROM messages'])('follows a rewind by %s', async (sql) => {
    const { chat, db, words } = start()
    chat.turn('one', '1')
    chat.turn('two', '2')
    await words()
    db.exec(`${sql} WHERE id > 2`)
    expect(await words()).toEqual(['one', '1'])
    chat.turn('two', 'again')
    expect(await words()).toEqual(['one', '1', 'two', 'again'])
  })

  test('rows that are all deleted stay saved', async () => {
    const { chat, db, words } = start()
    chat.turn('one', '1')
    await words()
    db.exec('DELETE FROM messages')
    expect(await words()).toEqual(['one', '1'])
  })

  test('tells continuations, subagents and resets apart', async () => {
    const { session, save } = start()
    const child = async (id: string, config: object) => {
      session(id, { parent_session_id: 'a', model_config: JSON.stringify(config) }).turn('go', 'ok')
      const saved = (await save(id)).session
      return [saved.forkedFrom, saved.parentNativeId]
    }
    expect(await child('b', {})).toEqual(['a', null])
    expect(await child('c', { _delegate_from: 'a' })).toEqual([null, 'a'])
    expect(await child('d', { _reset_from: 'a' })).toEqual([null, null])
  })

  test("finds a profile's sessions, and resumes them in that profile", () => {
    const { env } = start()
    hermesDatabase(join(env.HOME, '.hermes/profiles/work'), version).session('w').turn('go', 'ok')
    expect([...hermes.transcripts.list(env)].map(({ nativeId }) => nativeId)).toEqual(['a', 'w'])
    expect(hermes.runner.workArguments({ nativeId: 'w', env })).toEqual(['--profile', 'work', '--resume', 'w'])
  })

  test('counts a role that it does not know', async () => {
    const { chat, save } = start()
    chat.turn('one', '1')
    chat.say('oracle', '?')
    expect(JSON.stringify((await save()).skipped)).toContain('role:oracle')
  })
})

test('only a first prompt gets the start hint', () => {
  const hint = (hook_event_name: string, extra: object) => hermes.hint({ hook_event_name, session_id: 'a', extra })
  expect(hint('pre_llm_call', {})?.tell?.('hi')).toBe('{"context":"hi"}')
  for (const isNew of [true, false]) expect(hint('pre_llm_call', { is_first_turn: isNew })).toMatchObject({ isNew })
})
