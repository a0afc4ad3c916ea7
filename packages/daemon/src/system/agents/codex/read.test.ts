import { readFileSync } from 'node:fs'
import { describe, expect, it } from 'vitest'
import {
  call,
  codexWorld,
  completed,
  event,
  header,
  item,
  numbered,
  output,
  record,
  reply,
  said,
  threadId,
  user,
} from '../../../../../../tests/support/codex-rollouts.ts'
import { plantFixture } from '../../../../../../tests/support/fixtures.ts'
import { partsOf } from '../../../model/message.ts'
import { USAGE_LIMIT } from '../../../model/status.ts'
import { parseRecords } from '../records.ts'
import { codex } from './index.ts'

const ID = threadId(1)

function recorded(scenario: string) {
  const world = codexWorld()
  return world.save(plantFixture(world.env.HOME, 'codex', scenario).nativeId)
}

function saved(records: object[]) {
  const world = codexWorld()
  world.plant(ID, records)
  return world.save(ID)
}

describe.each(['tools', 'code-mode', 'compaction', 'subagent', 'usage-limit'])(
  'the recorded %s session',
  (scenario) => {
    it('is understood whole, with every call answered once and nothing injected or doubled', async () => {
      const { session, messages, skipped } = await recorded(scenario)
      expect(skipped).toEqual([])
      expect(session).toMatchObject({ cwd: '/home/dev/app', model: expect.stringMatching(/^gpt/) })
      expect(messages[0]?.role).toBe('user')
      expect(new Set(said(messages)).size).toBe(said(messages).length)
      expect(said(messages).join()).not.toMatch(/environment_context|\[trimmed\]|<\/?image/)
      const answered = partsOf(messages, 'tool_result').map(({ callId }) => callId)
      expect(answered.sort()).toEqual(
        partsOf(messages, 'tool_call')
          .map(({ id }) => id)
          .sort(),
      )
    })

    it('reads the same when the reader is saved and rebuilt after every record', () => {
      const { path } = plantFixture(codexWorld().env.HOME, 'codex', scenario)
      const whole = codex.reader()
      let state: unknown
      for (const each of parseRecords(readFileSync(path))) {
        const resumed = codex.reader(state)
        expect(resumed.read(each)).toEqual(whole.read(each))
        state = JSON.parse(JSON.stringify(resumed.state()))
      }
    })
  },
)

describe('tools', () => {
  it.each(['tools', 'code-mode'])('gives actions and clean output for the recorded %s session', async (scenario) => {
    const { messages, session, respondedAt } = await recorded(scenario)
    expect(partsOf(messages, 'tool_call').map(({ action }) => action?.kind)).toContain('shell')
    expect(JSON.stringify(partsOf(messages, 'tool_result'))).not.toMatch(/Chunk ID|Wall time/)
    expect(session.status).toBe('stopped')
    expect(respondedAt).toBeDefined()
  })

  it.each([
    [
      'Chunk ID: 1\nWall time: 0.1 seconds\nProcess exited with code 3\nOriginal token count: 1\nOutput:\nbad\n',
      'bad\n',
      true,
    ],
    ['Exit code: 0\nWall time: 0 seconds\nOutput:\nExit code: 1\nOutput:\n', 'Exit code: 1\nOutput:\n', undefined],
    ['Exit code: 2\nWall time: 0 seconds\nOutput:\n', 'Exit code 2', true],
    ['{"output":"early","metadata":{"exit_code":1}}', 'early', true],
    ['apply_patch verification failed: no', 'apply_patch verification failed: no', true],
    ['Wall time: 3.4 seconds\naborted by user', 'Wall time: 3.4 seconds\naborted by user', true],
  ])('unwraps %j', async (raw, clean, isError) => {
    const { messages } = await saved([header(ID), output('c', raw)])
    expect(partsOf(messages, 'tool_result')).toEqual([{ type: 'tool_result', callId: 'c', output: clean, isError }])
  })

  it.each([
    ['shell', { command: ['bash', '-lc', 'ls | wc'] }, { kind: 'shell', command: 'ls | wc' }],
    ['shell', { command: ['rg', 'a b'] }, { kind: 'shell', command: "rg 'a b'" }],
    [
      'shell',
      { command: ['apply_patch', '*** Begin Patch\n*** Add File: a\n+x\n*** End Patch'] },
      { kind: 'write', path: 'a', content: 'x\n' },
    ],
    [
      'apply_patch',
      { input: '*** Begin Patch\n*** Update File: a\n@@ f\n k\n-x\n+y\n*** End Patch' },
      { kind: 'edit', path: 'a', before: 'k\nx', after: 'k\ny' },
    ],
    [
      'apply_patch',
      { input: '*** Begin Patch\n*** Update File: a\n*** Move to: b\n*** Delete File: c\n*** End Patch' },
      { kind: 'patch', paths: ['a', 'b', 'c'] },
    ],
    [
      'update_plan',
      { plan: [{ step: 'Test', status: 'pending' }] },
      { kind: 'todos', items: [{ text: 'Test', status: 'pending' }] },
    ],
    [
      'exec',
      { input: `await tools.update_plan({plan:[{step:'Don\\'t',status:"completed"}]})` },
      { kind: 'todos', items: [{ text: "Don't", status: 'completed' }] },
    ],
  ])('finds what %s does with %j', async (name, input, action) => {
    const { messages } = await saved([header(ID), call('c', name, input)])
    expect(partsOf(messages, 'tool_call')[0]?.action).toMatchObject(action)
  })

  it('does not guess at a plan that a script computes', async () => {
    const input = `tools.update_plan({plan:[{step:'One',status:'pending'},{step:name,status:'pending'}]})`
    const { messages } = await saved([header(ID), call('c', 'exec', { input })])
    expect(partsOf(messages, 'tool_call')[0]?.action).toBeUndefined()
  })

  it('makes calls of what a script ran, and keeps only the output that is the script’s own', async () => {
    const { messages } = await saved([
      header(ID),
      item('custom_tool_call', { call_id: 'c', name: 'exec', input: '…' }),
      completed('CommandExecution', {
        id: 'exec-1',
        command: ['/bin/zsh', '-lc', 'make'],
        aggregated_output: 'broke',
        exit_code: 2,
      }),
      completed('McpToolCall', {
        id: 'exec-2',
        server: 'db',
        tool: 'ask',
        arguments: { q: 1 },
        error: { message: 'down' },
      }),
      event('patch_apply_end', {
        call_id: 'exec-3',
        success: true,
        stdout: 'done',
        changes: { a: { type: 'update', unified_diff: '@@ -1 +1 @@\n-x\n+y\n' } },
      }),
      output(
        'c',
        ['Script completed\nWall time 0.1 seconds\nOutput:\n', '{"output":"broke"}', 'mine'].map((text) => ({ text })),
      ),
    ])
    expect(partsOf(messages, 'tool_call').slice(1)).toMatchObject([
      { action: { kind: 'shell', command: 'make' } },
      { name: 'mcp__db__ask', input: { q: 1 } },
      { action: { kind: 'edit', path: 'a', before: 'x', after: 'y' } },
    ])
    const results = partsOf(messages, 'tool_result').map((result) => [result.output, result.isError ?? false])
    expect(results).toEqual([
      ['broke', true],
      ['down', true],
      ['done', false],
      ['mine', false],
    ])
  })

  it('takes the failure of a direct MCP call from its event', async () => {
    const { messages } = await saved([
      header(ID),
      call('c', 'ask', {}, { namespace: 'mcp__db' }),
      completed('McpToolCall', { id: 'c', status: 'failed' }),
      output('c', 'no such table'),
    ])
    expect(messages.flatMap(({ parts }) => parts)).toMatchObject([{ name: 'mcp__db__ask' }, { isError: true }])
  })

  it('follows a command that outlives its call', async () => {
    const { messages } = await saved(
      numbered([
        header(ID),
        call('c', 'exec_command', { cmd: 'make' }),
        output('c', 'Process running with session ID 7\nOutput:\nstarted'),
        completed('CommandExecution', { id: 'c', command: ['make'], aggregated_output: 'broke', exit_code: 2 }),
      ]),
    )
    expect(messages.slice(1).flatMap(({ parts }) => parts)).toMatchObject([
      { output: 'started', background: true },
      { kind: 'finished', callId: 'c', text: 'make ended with exit code 2\nbroke' },
    ])
  })
})

describe('turns', () => {
  it('reports a usage limit as a status and a notice, which ends the response', async () => {
    const { session, messages, respondedAt } = await recorded('usage-limit')
    expect(session).toMatchObject({ status: 'error', statusReason: USAGE_LIMIT })
    expect(messages.at(-1)).toMatchObject({ role: 'system', parts: [{ type: 'notice', kind: 'error' }] })
    expect(respondedAt).toBeDefined()
  })

  it('keeps an error that an older release reports before the end of its turn', async () => {
    const { session } = await saved([
      header(ID),
      event('task_started'),
      event('error', { message: 'Stream closed' }),
      event('task_complete'),
    ])
    expect(session).toMatchObject({ status: 'error', statusReason: 'Stream closed' })
  })

  it.for([
    ['exec', 'user', 'idle'],
    ['cli', 'exec', 'stopped'],
  ])('goes by where a turn was asked, in a session of %s', async ([source, turn_trigger, status]) => {
    const started = event('task_started', { turn_attribution: { turn_trigger } })
    const { session } = await saved([header(ID, { source }), started, user('Go'), event('task_complete')])
    expect(session.status).toBe(status)
  })

  it('notes an interruption, but not what Codex tells the model about it', async () => {
    const { session, messages } = await saved([
      header(ID),
      event('task_started'),
      user('Go'),
      user('<turn_aborted>\nStop</turn_aborted>'),
      event('turn_aborted'),
    ])
    expect(messages.flatMap(({ parts }) => parts)).toMatchObject([{ text: 'Go' }, { kind: 'interrupted' }])
    expect(session.status).toBe('idle')
  })

  it('gives a compaction as one summary, without its preamble', async () => {
    const { messages } = await recorded('compaction')
    const summaries = partsOf(messages, 'summary')
    expect(summaries).toHaveLength(1)
    expect(summaries[0]?.text).not.toContain('Another language model')
    expect(said(messages)).not.toContain(summaries[0]?.text)
  })

  it('gives no summary for an encrypted compaction, which would hide the turns before it', async () => {
    const { messages } = await saved([header(ID), user('One'), record('compacted', { message: '' })])
    expect(messages).toHaveLength(1)
  })

  it('believes a block’s label over its looks, and its looks when it has none', async () => {
    const labelled = (kind: string) => ({ internal_chat_message_metadata_passthrough: { content_item_kinds: [kind] } })
    const { messages } = await saved([
      header(ID),
      user('# AGENTS.md instructions for /app'),
      user('Plain but injected', labelled('hooks.context')),
      user('<skill> is a tag I typed', labelled('user.text')),
      user('# Context from my IDE setup:\n\n## Open tabs:\n- a.ts\n\n## My request for Codex:\nFix it'),
      event('user_message', { message: 'Fix it' }),
    ])
    expect(said(messages)).toEqual(['<skill> is a tag I typed', 'Fix it'])
  })

  it('drops rolled-back turns, even when the same words are said again', async () => {
    const turn = [user('Two'), reply('B')]
    const { messages } = await saved([
      header(ID),
      user('One'),
      reply('A'),
      ...turn,
      user('Three'),
      event('thread_rolled_back', { num_turns: 2 }),
      ...turn,
    ])
    expect(said(messages)).toEqual(['One', 'A', 'Two', 'B'])
  })

  it('reads the earliest layout, which has no envelopes', async () => {
    const { messages, skipped } = await saved([
      { id: ID, timestamp: '2025-05-01T10:00:00Z' },
      { record_type: 'state' },
      user('One').payload,
    ])
    expect([said(messages), skipped]).toEqual([['One'], []])
  })

  it('counts what it does not understand and reads on', () => {
    const odd = [
      record('novel', {}),
      item('novel'),
      event('novel'),
      completed('Novel'),
      item('message', { content: 3 }),
      7,
    ]
    const { read } = codex.reader()
    expect(odd.flatMap(read).map(({ type }) => type)).toEqual(odd.map(() => 'unknown'))
    expect(read(user('One'))).toMatchObject([{ type: 'entry' }])
  })
})

describe('lineage', () => {
  it('puts a recorded subagent under its parent, without the parent’s history', async () => {
    const world = codexWorld()
    const { nativeId } = plantFixture(world.env.HOME, 'codex', 'subagent')
    const [parent, child] = await world.store.saveAll(codex, world.env)
    expect(child?.session.parentNativeId).toBe(nativeId)
    expect(said(child?.messages ?? [])).not.toContain(said(parent?.messages ?? [])[0])
    expect(child?.messages.at(-1)?.role).toBe('assistant')
    expect(partsOf(parent?.messages ?? [], 'tool_call')[0]?.action?.kind).toBe('subagent')
  })

  it('finds where a legacy subagent’s own turns begin', async () => {
    const source = { subagent: { thread_spawn: { parent_thread_id: threadId(0) } } }
    const turn = (n: number, text: string) => [event('task_started', { turn_id: threadId(n) }), user(text)]
    const { messages } = await saved([
      header(ID, { source }),
      header(threadId(0)),
      ...turn(0, 'Theirs'),
      ...turn(2, 'Mine'),
    ])
    expect(said(messages)).toEqual(['Mine'])
  })

  it('takes a legacy fork’s identity from its first header, and keeps what it inherited', async () => {
    const { session, messages } = await saved([
      header(ID, { forked_from_id: threadId(0) }),
      header(threadId(0), { cwd: '/elsewhere' }),
      user('One'),
    ])
    expect(session).toMatchObject({ cwd: '/home/dev/app', forkedFrom: threadId(0), parentNativeId: null })
    expect(said(messages)).toEqual(['One'])
  })
})
