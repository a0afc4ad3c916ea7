import { hash } from 'node:crypto'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import * as rollout from '../../../../../tests/support/codex-rollouts.ts'
import { hermesDatabase } from '../../../../../tests/support/hermes-database.ts'
import { opencodeDatabase, text, tool } from '../../../../../tests/support/opencode-database.ts'
import { opencode2Database } from '../../../../../tests/support/opencode2-database.ts'
import { memoryStore } from '../../../../../tests/support/saved.ts'
import { put, scratchFolder } from '../../../../../tests/support/scratch.ts'
import { partsOf } from '../../model/message.ts'
import { withoutScratchpad } from '../../model/scratchpad.ts'
import { listSessions } from '../store/session-queries.ts'
import { openSession } from '../store/sessions.ts'
import { gemini } from './gemini/index.ts'
import { hermes } from './hermes/index.ts'
import { pi } from './pi/index.ts'
import { toLines } from './records.ts'

const prompts = ({ messages }) =>
  partsOf(
    messages.filter(({ role }) => role === 'user'),
    'text',
  ).map((part) => part.text)
const summaries = ({ messages }) => partsOf(messages, 'summary').map((part) => part.text)
const base64 = (content: string) => Buffer.from(content).toString('base64')
const timestamp = '2026-01-02T10:00:00.000Z'

test.each([
  ['<think>\nhm\n</think>\n\nSo far', 'So far'],
  ['hm\n</think>\nSo far', 'So far'],
  ['[Preamble]\n<analysis>hm</analysis>\nSo far', '[Preamble]\nSo far'],
  ['Let me see.\n<state_snapshot>\nSo far\n</state_snapshot>', '<state_snapshot>\nSo far\n</state_snapshot>'],
  ['We parse <think>tags</think> now', 'We parse <think>tags</think> now'],
  ['<think>all of it</think>', '<think>all of it</think>'],
])('the summary %j is %j', (written, kept) => {
  expect(withoutScratchpad(written)).toBe(kept)
})

describe('Codex', () => {
  const { call, completed, event, header, item, output, record, reply, threadId, user } = rollout
  const ID = threadId(1)
  const goal = (objective: string, more = {}) => event('thread_goal_updated', { goal: { objective }, ...more })
  function saved(...records: object[]) {
    const world = rollout.codexWorld()
    world.plant(ID, [header(ID), ...records])
    return world.save(ID)
  }

  test('a goal is a prompt, once, unless the model set it', async () => {
    const result = await saved(
      goal('Port the pager'),
      item('function_call_output', { name: 'goal_objective', namespace: 'agent', output: 'Port the pager' }),
      user('<codex_internal_context source="goal">\nContinue\n</codex_internal_context>'),
      reply('Ported'),
      goal('Port the pager'),
      goal('Tidy up', { turnId: 't1' }),
      goal('Write the docs'),
      user('/goal Write the docs'),
    )
    expect(prompts(result)).toEqual(['Port the pager', 'Write the docs'])
    expect(result).toMatchObject({ session: { title: 'Port the pager' }, skipped: [] })
    expect(partsOf(result.messages, 'tool_result')).toEqual([])
  })

  test("the desktop app's wrapper leaves the request, the comments and the names of the files", async () => {
    const sections = [
      '\n# Files mentioned by the user:\n\n## a.pdf: /tmp/a.pdf',
      '# In app browser:\n- One tab is open',
      '# Diff comments:\n\nRename this',
      '## My request:\nWiden the sidebar',
    ]
    const result = await saved(user(sections.join('\n\n')))
    expect(prompts(result)).toEqual(['Widen the sidebar', '[Attached file: /tmp/a.pdf]', 'Diff comments:\nRename this'])
    const plain = await saved(user(`${sections[0]}\n\n${sections[3]}`))
    expect(plain.session.title).toBe('Widen the sidebar')
  })

  test('a block in a tag of any name is a prompt only if an event shows it as one', async () => {
    const [first, second] = ['<my_rules>one</my_rules>', '<my_rules>two</my_rules>']
    const result = await saved(
      user('<some_new_context>\nopen tabs\n</some_new_context>'),
      user(first),
      completed('UserMessage', { content: [{ type: 'text', text: first }] }),
      user('Warning: apply_patch was requested via exec_command.'),
      event('user_message', { message: second }),
      user(second),
    )
    expect(prompts(result)).toEqual([first, second])
  })

  test('waits from a question until its answer', async () => {
    const asked = [event('task_started'), user('go'), call('q', 'request_user_input', { questions: [] })]
    expect((await saved(...asked)).session).toMatchObject({ status: 'waiting', statusReason: 'question' })
    expect((await saved(...asked, output('q', '{}'))).session.status).toBe('running')
  })

  test("a subagent's last answer ends its call, and a summary has no thinking", async () => {
    const mail = 'Message Type: FINAL_ANSWER\nTask name: /root\nSender: /root/count\nPayload:\nOne line.'
    const result = await saved(
      completed('SubAgentActivity', { id: 'c1', kind: 'started', agent_path: '/root/count' }),
      item('agent_message', { content: [{ text: mail }] }),
      record('compacted', { message: '<think>hm</think>\nSo far' }),
    )
    expect(partsOf(result.messages, 'notice')).toMatchObject([{ kind: 'finished', callId: 'c1' }])
    expect(summaries(result)).toEqual(['So far'])
  })

  test.each([
    [{ source: { subagent: 'review' } }, 0],
    [{ source: { subagent: { other: 'guardian' } } }, 0],
    [{ source: { internal: 'memory_consolidation' } }, 0],
    [{ source: 'vscode', thread_source: 'thread_title' }, 0],
    [{ source: { custom: 'atlas' }, thread_source: 'user' }, 1],
  ])('a thread with %j is listed %i times', async (fields, count) => {
    const world = rollout.codexWorld()
    world.plant(ID, [header(ID, fields), user('Assess this')])
    await world.save(ID)
    expect(listSessions(world.store.db, {})).toHaveLength(count)
  })

  test.each([
    [[user('/audit'), reply('Auditing'), user('fix the pager'), user('more')], '/audit: fix the pager'],
    [[user('$audit'), reply('Auditing the pager'), reply('Done')], '$audit: Auditing the pager'],
    [[call('c', 'exec_command', { cmd: 'ls' }), reply('Done')], 'No prompt: ran ls'],
    [[reply('Hello'), user('fix the pager')], 'fix the pager'],
    [[user('/etc/hosts'), user('more')], '/etc/hosts'],
    [[completed('EnteredReviewMode', { target: { instructions: 'check the pager' } })], '/review check the pager'],
  ])('titles session %# by what it is', async (records, title) => {
    expect((await saved(...records)).session.title).toBe(title)
  })

  test('a thread that Codex imported is linked to its source, though that is saved later', async () => {
    const world = rollout.codexWorld()
    world.plant(ID, [header(ID), user('fix login')])
    await world.save(ID)
    const records = [{ imported_thread_id: ID, source_path: '/home/dev/.claude/projects/-app/abc-1.jsonl' }]
    put(join(world.home, 'external_agent_session_imports.json'), JSON.stringify({ records }))
    const { session, skipped } = await world.save(ID)
    expect(session.restoredFrom).toBe(openSession(world.store.db, 'claude-code', 'abc-1', 0).id)
    expect(skipped).toEqual([])
  })
})

describe('Gemini CLI', () => {
  const user = (id: string, ...content: object[]) => ({ id, timestamp, type: 'user', content })
  const reply = (id: string, more = {}) => ({ id, timestamp, type: 'gemini', content: id, model: 'g', ...more })
  const steering = (words: string) => ({
    text: `User steering update:\n<user_input>\n${words}\n</user_input>\nInternal instruction: Re-evaluate`,
  })
  async function saved(records: object[], kind = 'main') {
    const env = { HOME: scratchFolder() }
    const folder = join(env.HOME, '.gemini/tmp', hash('sha256', '/home/dev/app'))
    const header = { sessionId: 'abcdefgh-1', startTime: timestamp, kind }
    put(join(env.HOME, '.gemini/projects.json'), '{"projects":{"/home/dev/other":"other","/home/dev/app":"app"}}')
    put(join(folder, 'chats/session-2026-01-02T10-00-abcdefgh.jsonl'), toLines([header, ...records]))
    const store = memoryStore()
    const result = await store.save(gemini, gemini.transcripts.find(env, header.sessionId))
    return { ...result, listed: listSessions(store.db, {}).length }
  }

  test('finds the directory of a hashed folder, and does not list a subagent that lies among the sessions', async () => {
    const records = [user('u', { text: 'go' })]
    expect(await saved(records)).toMatchObject({ session: { cwd: '/home/dev/app' }, listed: 1 })
    expect((await saved(records, 'subagent')).listed).toBe(0)
  })

  test('a session that was saved without a directory gets it once that is listed', async () => {
    const env = { HOME: scratchFolder() }
    const folder = join(env.HOME, '.gemini/tmp', hash('sha256', '/home/dev/app'))
    const document = { sessionId: 'abcdefgh-1', startTime: timestamp, messages: [user('u', { text: 'go' })] }
    put(join(folder, 'chats/session-2026-01-02T10-00-abcdefgh.json'), JSON.stringify(document))
    const store = memoryStore()
    const save = () => store.save(gemini, gemini.transcripts.find(env, document.sessionId))
    expect((await save()).session.cwd).toBeNull()
    put(join(env.HOME, '.gemini/projects.json'), '{"projects":{"/home/dev/app":"app"}}')
    expect((await save()).session).toMatchObject({ cwd: '/home/dev/app', messageCount: 1 })
  })

  test('keeps steering and attachments, and leaves out mentioned files, shell output and the scratchpad', async () => {
    const files = ['\n--- Content from referenced files ---', '\nContent from @a.ts:\n', 'never do this']
    const result = await saved([
      user('u1', { text: 'read @a.ts' }, ...files.map((each) => ({ text: each })), {
        inlineData: { mimeType: 'application/pdf', data: 'AAAA' },
      }),
      reply('r1', { toolCalls: [{ id: 'c', name: 'glob' }] }),
      user('u2', steering('skip the tests'), { functionResponse: { id: 'c', response: { output: 'a.ts' } } }),
      reply('r2'),
      user('u3', { text: 'Background execution update:\n<background_output>\nok\n</background_output>\n\nA…' }),
      user('u4', steering('and the docs')),
      reply('r3'),
      user('s', { text: '<scratchpad>\nhm\n</scratchpad>\n<state_snapshot>So far</state_snapshot>' }),
      { id: 'a', timestamp, type: 'gemini', content: [{ text: 'Got it. Thanks for the additional context!' }] },
    ])
    expect(prompts(result)).toEqual([
      'read @a.ts',
      '[Attached file: application/pdf]',
      'skip the tests',
      'and the docs',
    ])
    expect(result.messages.slice(1, 4).map(({ role }) => role)).toEqual(['assistant', 'tool', 'user'])
    expect(summaries(result)).toEqual(['<state_snapshot>So far</state_snapshot>'])
  })
})

describe('Hermes', () => {
  const BANNER = '[IMPORTANT: The user has invoked the "audit" skill. The full skill content is loaded below.]'
  const SKILL = `${BANNER}\n\n${'Never skip a step.\n'.repeat(600)}`
  const ALONGSIDE = '\nThe user has provided the following instruction alongside the skill invocation: '
  const steer = (words: string) => `[OUT-OF-BAND USER MESSAGE — from the user]\n${words}\n[/OUT-OF-BAND USER MESSAGE]`
  function start(columns = {}) {
    const env = { HOME: scratchFolder() }
    const store = memoryStore()
    const chat = hermesDatabase(join(env.HOME, '.hermes')).session('a', columns)
    return { ...chat, db: store.db, save: () => store.save(hermes, hermes.transcripts.find(env, 'a')) }
  }

  test("a skill's instruction is the prompt and the title", async () => {
    const { say, save } = start({ title: BANNER.slice(0, 40) })
    say('user', `${SKILL}${ALONGSIDE}Check the pager\n\n[Runtime note: cli]`)
    say('user', SKILL)
    say('user', '[SYSTEM: The user has invoked the "/a /b" stacked skill bundle, loading 2.]\nUser instruction: Both')
    const result = await save()
    expect(prompts(result)).toEqual(['Check the pager', '/audit', 'Both'])
    expect(result.session.title).toBe('Check the pager')
  })

  test('keeps steering, leaves out notes, nudges and reports, and waits on a question', async () => {
    const { say, save } = start()
    say('user', '[System note: The last turn was interrupted.]\n\nread @file:a\n\n--- Attached Context ---\n\nnever')
    say('tool', `{"output":"ok"}\n\n${steer('skip the tests')}`, { tool_call_id: 'c1' })
    say('user', steer('and the docs'), { display_kind: 'steer' })
    say('user', '[System: Your previous response was truncated.]')
    say('user', '[Continuing toward your standing goal]\nGoal: ship')
    say('user', 'The model has changed', { display_kind: 'some_new_kind' })
    say('user', '[IMPORTANT: Background process proc_1 completed (exit code 0).\nOutput:\nok]')
    say('user', '[Note: use pnpm]')
    say('assistant', null, { tool_calls: '[{"id":"q","function":{"name":"clarify","arguments":"{}"}}]' })
    const result = await save()
    expect(prompts(result)).toEqual(['read @file:a', 'skip the tests', 'and the docs', '[Note: use pnpm]'])
    expect(partsOf(result.messages, 'tool_result')).toMatchObject([{ output: '{"output":"ok"}' }])
    expect(partsOf(result.messages, 'notice')).toMatchObject([{ kind: 'finished' }])
    expect(result.session).toMatchObject({ status: 'waiting', statusReason: 'question' })
  })

  test('a session that Hermes imported is linked to its source', async () => {
    const { say, save, db } = start({
      source: 'codex-cli',
      origin_json: '{"imported_from":{"foreign_session_id":"t"}}',
    })
    const source = openSession(db, 'codex', 't', 0)
    say('user', 'fix login')
    expect((await save()).session).toMatchObject({ restoredFrom: source.id, restoredHead: null })
  })
})

test("Pi's mentioned files are no part of a prompt, and its summary has no thinking", async () => {
  const env = { HOME: scratchFolder() }
  const content = '<file name="/app/a.md">\nUse tabs\n</file>\n<file name="/app/b.png"></file>\nFix the pager'
  const records = [
    { type: 'session', version: 3, id: 's1', timestamp, cwd: '/app' },
    { type: 'message', timestamp, message: { role: 'user', content } },
    { type: 'message', timestamp, message: { role: 'user', content: '<file name="/app/c.md">\nGo\n</file>\n' } },
    { type: 'compaction', timestamp, summary: '<think>hm</think>So far' },
  ]
  put(join(env.HOME, '.pi/agent/sessions/--app--/2026-01-02T10-00-00-000Z_s1.jsonl'), toLines(records))
  const result = await memoryStore().save(pi, pi.transcripts.find(env, 's1'))
  expect(prompts(result)).toEqual(['Fix the pager', '@/app/c.md'])
  expect(result.session.title).toBe('Fix the pager')
  expect(summaries(result)).toEqual(['So far'])
})

describe('OpenCode', () => {
  const KEPT = ['Fix the pager', '[Attached file: a.txt]\nUse tabs', '[Attached file: b.pdf]']

  test("1.x keeps a text attachment, names a binary one, and leaves out a command's template", async () => {
    const session = opencodeDatabase().session()
    const file = (filename: string, mime: string, data: string) => ({
      type: 'file',
      filename,
      mime,
      url: `data:${mime};base64,${data}`,
    })
    session.prompt(
      text('Fix the pager'),
      file('a.txt', 'text/plain', base64('Use tabs')),
      file('b.pdf', 'application/pdf', 'AAAA'),
    )
    session.prompt({ type: 'subtask', command: 'review', prompt: 'You are a code reviewer.' })
    expect(prompts(await session.save())).toEqual([...KEPT, '/review'])
  })

  test('1.x waits on a question', async () => {
    const session = opencodeDatabase().session()
    session.prompt(text('go'))
    session.reply(tool('question', {}, { status: 'running' }))
    expect((await session.save()).session).toMatchObject({ status: 'waiting', statusReason: 'question' })
  })

  test('2.x keeps a text attachment and names a binary one, and its summary has no thinking', async () => {
    const session = opencode2Database().session()
    const files = [
      { name: 'a.txt', mime: 'text/plain', data: base64('Use tabs') },
      { name: 'b.pdf', mime: 'application/pdf', data: 'AAAA' },
    ]
    session.add('user', { text: 'Fix the pager', files })
    session.add('compaction', { status: 'completed', summary: '<think>hm</think>\nSo far' })
    const result = await session.save()
    expect(prompts(result)).toEqual(KEPT)
    expect(summaries(result)).toEqual(['So far'])
  })
})
