import { describe, expect, it } from 'vitest'
import { plantFixture } from '../../../../../../../tests/support/fixtures.ts'
import { opencodeDatabase, text, tool } from '../../../../../../../tests/support/opencode-database.ts'
import { memoryStore } from '../../../../../../../tests/support/saved.ts'
import { scratchFolder } from '../../../../../../../tests/support/scratch.ts'
import { partsOf, textOf } from '../../../../model/message.ts'
import { USAGE_LIMIT } from '../../../../model/status.ts'
import { opencode } from '../index.ts'

async function recorded(scenario: string) {
  const home = scratchFolder()
  plantFixture(home, 'opencode', scenario)
  const [main, ...others] = await memoryStore().saveAll(opencode, { HOME: home })
  if (!main) throw new Error('Nothing was saved')
  expect(main.skipped).toEqual([])
  return { ...main, others }
}

describe('recorded sessions', () => {
  it('reads calls with their actions, failures, images and side files', async () => {
    const { session, messages } = await recorded('tools')
    expect(session).toMatchObject({ cwd: '/home/dev/app', status: 'stopped' })
    const kinds = partsOf(messages, 'tool_call').map(({ action }) => action?.kind)
    expect(kinds).toEqual(['shell', 'shell', 'read', 'shell', 'edit', 'write', 'read', 'shell'])
    const results = partsOf(messages, 'tool_result')
    expect(results.filter(({ isError }) => isError)).toMatchObject([{ output: 'missing-module\n' }])
    expect(results[6]?.images).toMatchObject([{ mediaType: 'image/png' }])
    expect(results[7]?.file).toMatch(/^tool_\w+$/)
    expect(partsOf(messages, 'reasoning')).toHaveLength(1)
  })

  it('keeps the history before a compaction, and not the prompts that OpenCode adds', async () => {
    const { messages } = await recorded('compaction')
    const prompts = messages.filter(({ role }) => role === 'user').map(textOf)
    expect(prompts).toEqual(['Look at the login page', 'Is the greeting right', 'Now fix the typo'])
    expect(partsOf(messages, 'summary')).toMatchObject([{ text: expect.stringContaining('Summary so far') }])
  })

  it('puts a subagent under the call that started it', async () => {
    const { session, messages, others } = await recorded('subagent')
    const [call] = partsOf(messages, 'tool_call')
    expect(call?.action).toEqual({ kind: 'subagent', task: 'Count the lines of login.js' })
    expect(others).toMatchObject([{ session: { parentNativeId: session.nativeId, parentCallId: call?.id } }])
  })

  it('reports a usage limit as a notice, not as a reply', async () => {
    const { session, messages } = await recorded('usage-limit')
    expect(session).toMatchObject({ status: 'error', statusReason: USAGE_LIMIT })
    expect(messages.at(-1)).toMatchObject({ role: 'system', parts: [{ type: 'notice', kind: 'error' }] })
  })
})

describe('what was said', () => {
  it('leaves out injected text and mentioned files, and names other attachments', async () => {
    const session = opencodeDatabase().session()
    session.prompt(
      text('Called the Read tool', { synthetic: true }),
      text('A banner', { ignored: true }),
      { type: 'file', mime: 'text/plain', filename: 'notes.txt', url: 'file:///notes.txt' },
      { type: 'file', mime: 'application/pdf', filename: 'spec.pdf', url: 'file:///spec.pdf' },
      { type: 'file', mime: 'image/png', url: 'data:image/png;base64,AAAA' },
      text('Look'),
    )
    expect((await session.save()).messages[0]?.parts).toEqual([
      text('[Attached file: spec.pdf]'),
      { type: 'image', mediaType: 'image/png', data: 'AAAA' },
      text('Look'),
    ])
  })

  it('never takes a placeholder as the title', async () => {
    const session = opencodeDatabase().session('ses_1', { title: 'New session - 2026-01-02T03:04:05.678Z' })
    session.turn('Fix login')
    expect((await session.save()).session.title).toBe('Fix login')
    session.set('title', 'Login repair')
    expect((await session.save()).session.title).toBe('Login repair')
  })

  it('does not take a failed compaction for a summary', async () => {
    const session = opencodeDatabase().session()
    session.reply(text('Half a summ')).end({ summary: true, error: { name: 'MessageAbortedError', data: {} } })
    expect(partsOf((await session.save()).messages, 'summary')).toEqual([])
  })

  it('counts unknown and damaged rows, and saves their neighbours', async () => {
    const { session: create, db } = opencodeDatabase()
    const session = create()
    const damaged = session.prompt(text('lost'))
    db.prepare(`UPDATE message SET data = '{"role":' WHERE id = ?`).run(damaged.id)
    session.reply({ type: 'hologram' }, text('kept')).end()
    const { messages, skipped } = await session.save()
    expect(messages.map(textOf)).toEqual(['kept'])
    expect(JSON.stringify(skipped)).toMatch(/message.*part:hologram|part:hologram.*message/)
  })
})

describe('how a turn ends', () => {
  it('stops a later turn of a session that `run` began only if `run` asked for that too', async () => {
    const session = opencodeDatabase().session()
    session.set('permission', '[{"permission":"question","action":"deny"}]')
    const after = async (prompt: string) => {
      session.turn(prompt)
      return (await session.save()).session.status
    }
    expect([await after('Begin'), await after('Go on'), await after('"Go on"')]).toEqual(['stopped', 'idle', 'stopped'])
  })

  const done = tool('bash', { command: 'ls' }, { status: 'completed', output: 'a' })
  const refusal = 'The user rejected permission to use this specific tool call.'
  const refused = tool('bash', { command: 'rm a' }, { status: 'error', error: refusal })
  const failure = (data: object) => ({ error: { name: 'APIError', data } })

  it.each([
    ['a reply', text('Done'), { finish: 'stop' }, 'idle', null],
    ['calls', done, { finish: 'tool-calls' }, 'running', null],
    ['calls that finish with "stop"', done, { finish: 'stop' }, 'running', null],
    ['a !command', done, {}, 'idle', null],
    ['a refused permission', refused, { finish: 'tool-calls' }, 'idle', null],
    ['Escape', text('Half'), { error: { name: 'MessageAbortedError', data: {} } }, 'idle', null],
    ['a spent quota', text(''), failure({ statusCode: 400, responseBody: 'insufficient_quota' }), 'error', USAGE_LIMIT],
    ['another failure', text(''), failure({ statusCode: 500, message: 'Overloaded' }), 'error', 'Overloaded'],
  ])('%s', async (_, part, ending, status, statusReason) => {
    const session = opencodeDatabase().session()
    session.prompt(text('Go'))
    session.reply(part).end(ending)
    expect((await session.save()).session).toMatchObject({ status, statusReason })
  })

  it('a !command leaves a limit, which ends when the provider says', async () => {
    const session = opencodeDatabase().session()
    session.prompt(text('Go'))
    session.reply().end(failure({ statusCode: 429, responseHeaders: { 'retry-after': '7200' } }))
    const shell = session.prompt({ ...text('The following tool was executed by the user'), synthetic: true })
    session.reply(done).end({ parentID: shell.id })
    const saved = await session.save()
    const failedAt = saved.messages.find(({ role }) => role === 'system').time
    expect(saved.session).toMatchObject({ statusReason: USAGE_LIMIT, resetsAt: failedAt + 7_200_000 })
  })
})

describe('hooks', () => {
  const hint = (type: string, properties = {}) => opencode.hint({ type, sessionID: 's', directory: '/d', properties })

  it('leaves the status after a response to the transcript, since errors are followed by idle', () => {
    expect(hint('session.idle')).toEqual({ nativeId: 's', cwd: '/d', event: 'response' })
  })

  it.each([
    ['permission.asked', {}, 'waiting', 'permission'],
    ['question.replied', {}, 'running', undefined],
    ['session.closed', {}, 'stopped', undefined],
    [
      'session.status',
      { status: { type: 'retry', message: 'Rate limit reached', next: Date.now() } },
      'waiting',
      'retry',
    ],
    ['session.status', { status: { type: 'retry', action: { reason: 'free_tier_limit' } } }, 'error', USAGE_LIMIT],
    ['session.status', { status: { type: 'busy' } }, undefined, undefined],
    ['session.error', { error: { name: 'APIError', data: { statusCode: 429, message: 'Slow' } } }, 'error', 'Slow'],
    ['session.error', { error: { name: 'ContextOverflowError' } }, undefined, undefined],
  ])('%s %j', (type, properties, status, reason) => {
    const { status: given, reason: why } = hint(type, properties) ?? { status: 'no hint' }
    expect([given, why]).toEqual([status, reason])
  })

  it('takes a distant retry for a limit that ends then', () => {
    const next = Date.now() + 7_200_000
    const status = { type: 'retry', message: 'Too Many Requests', next }
    expect(hint('session.status', { status })).toMatchObject({ reason: USAGE_LIMIT, resetsAt: next })
  })

  it('ignores payloads that name no session', () => {
    expect([null, 'text', { type: 'session.idle' }].map(opencode.hint)).toEqual([undefined, undefined, undefined])
  })
})
