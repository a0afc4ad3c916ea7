import { dirname, join } from 'node:path'
import Database from 'better-sqlite3'
import { describe, expect, it, onTestFinished } from 'vitest'
import { plantFixture } from '../../../../../../../tests/support/fixtures.ts'
import { call, opencode2Database, text } from '../../../../../../../tests/support/opencode2-database.ts'
import { memoryStore } from '../../../../../../../tests/support/saved.ts'
import { put, scratchFolder } from '../../../../../../../tests/support/scratch.ts'
import { partsOf, textOf } from '../../../../model/message.ts'
import { USAGE_LIMIT } from '../../../../model/status.ts'
import { opencode } from '../index.ts'

async function recorded(scenario: string) {
  const home = scratchFolder()
  plantFixture(home, 'opencode', scenario)
  const [main, ...others] = await memoryStore().saveAll(opencode, { HOME: home })
  expect(main.skipped).toEqual([])
  return { ...main, others }
}

const said = ({ messages }) => messages.map(textOf).filter(Boolean)

describe('recorded sessions', () => {
  it('reads calls with their actions, failures, images and side files', async () => {
    const { session, messages } = await recorded('v2-tools')
    expect(session).toMatchObject({ cwd: '/home/dev/app', status: 'idle', model: 'own-model' })
    const kinds = partsOf(messages, 'tool_call').map(({ action }) => action?.kind)
    expect(kinds).toEqual(['shell', 'shell', 'read', 'shell', 'edit', 'write', 'read', 'shell'])
    const results = partsOf(messages, 'tool_result')
    expect(results.filter(({ isError }) => isError)).toMatchObject([
      { output: expect.stringMatching(/^missing-module/) },
    ])
    expect(results[6]?.images).toMatchObject([{ mediaType: 'image/png' }])
    expect(results[7]?.file).toMatch(/^shell\/\w+\/sh_\w+\.out$/)
    expect(partsOf(messages, 'reasoning')).toHaveLength(1)
  })

  it('keeps the history before a compaction', async () => {
    const { messages } = await recorded('v2-compaction')
    const prompts = messages.filter(({ role }) => role === 'user').map(textOf)
    expect(prompts).toEqual(['Look at the login page', 'Is the greeting right', 'Now fix the typo'])
    expect(partsOf(messages, 'summary')).toMatchObject([{ text: expect.stringContaining('Summary so far') }])
  })

  it('puts a subagent under the call that started it, without the preamble to its task', async () => {
    const { session, messages, others } = await recorded('v2-subagent')
    const [started] = partsOf(messages, 'tool_call')
    expect(started.action).toEqual({ kind: 'subagent', task: 'Count the lines of login.js' })
    expect(others).toMatchObject([{ session: { parentNativeId: session.nativeId, parentCallId: started.id } }])
    expect(said(others[0])[0]).toBe('Count the lines of login.js')
  })

  it('reports a usage limit in one notice', async () => {
    const { session, messages } = await recorded('v2-usage-limit')
    expect(session).toMatchObject({ status: 'error', statusReason: USAGE_LIMIT })
    expect(partsOf(messages, 'notice')).toEqual([
      { type: 'notice', kind: 'error', text: expect.stringMatching(/limit/) },
    ])
  })
})

describe('a turn in progress', () => {
  it('is saved as it grows, each piece once', async () => {
    const session = opencode2Database().session()
    session.prompt('Build it')
    const reply = session.reply()
    expect((await session.save()).session.status).toBe('running')
    reply.update({ content: [text('Building.'), call('shell', 'half of the inp', { status: 'streaming' })] })
    expect((await session.save()).messages[1].parts).toEqual([text('Building.')])
    reply.update({ content: [text('Building.'), call('shell', { command: 'make' }, { status: 'running' })] })
    expect(partsOf((await session.save()).messages, 'tool_call')).toHaveLength(1)
    reply.end({ content: [text('Building.'), call('shell', { command: 'make' }, { content: [text('ok')] })] })
    const { messages } = await session.save()
    expect(messages.map(({ role }) => role)).toEqual(['user', 'assistant', 'tool'])
  })

  const aborted = (message: string) => ({ type: 'aborted', message })
  it.for([
    [{ content: [call('question', {}, { status: 'running' })] }, 'waiting', 'question'],
    [{ retry: { error: { type: 'provider.internal', message: 'Overloaded' } } }, 'waiting', 'retry'],
    [{ retry: { error: { type: 'provider.rate-limit', message: 'Rate limit reached' } } }, 'waiting', 'retry'],
    [
      { retry: { error: { type: 'provider.rate-limit', message: '', status: 429, retryAfterMs: 7e6 } } },
      'error',
      USAGE_LIMIT,
    ],
    [{ error: { type: 'provider.rate-limit', message: 'Slow down', status: 429 } }, 'error', 'Slow down'],
    [{ error: { type: 'provider.free-limit', message: 'Any words' } }, 'error', USAGE_LIMIT],
    [{ error: { type: 'provider.auth', message: 'Bad key', status: 401 } }, 'error', 'Bad key'],
    [{ error: aborted('Step interrupted') }, 'idle', null],
  ])('has a status: %j', async ([data, status, statusReason]) => {
    const session = opencode2Database().session()
    session.prompt('Go')
    session.reply().update(data)
    expect((await session.save()).session).toMatchObject({ status, statusReason })
  })

  it('leaves no trace of a retry that succeeded', async () => {
    const session = opencode2Database().session()
    const reply = session.reply()
    const error = { type: 'provider.rate-limit', message: 'Rate limit reached' }
    reply.update({ error, retry: { error } })
    await session.save()
    reply.end({ content: [text('Done')], finish: 'stop' })
    expect(await session.save()).toMatchObject({ session: { status: 'idle' }, messages: [{ parts: [text('Done')] }] })
  })

  it('notes a failure that came before any request', async () => {
    const session = opencode2Database().session()
    session.prompt('Go')
    session.add('idle', { outcome: 'failed', error: { type: 'provider.no-route', message: 'No such model' } })
    const saved = await session.save()
    expect(saved.session).toMatchObject({ status: 'error', statusReason: 'No such model' })
    expect(partsOf(saved.messages, 'notice')).toMatchObject([{ text: 'No such model' }])
  })

  it('marks a call that the user refused', async () => {
    const session = opencode2Database().session()
    const refused = call('shell', {}, { status: 'error', error: aborted('The user declined this tool call') })
    session.reply().end({ content: [refused], error: aborted('Step interrupted') })
    expect(partsOf((await session.save()).messages, 'tool_result')).toMatchObject([{ declined: true, isError: true }])
  })

  it('links a subagent that has yet to answer to its call', async () => {
    const database = opencode2Database()
    const delegate = (prompt, id) => call('subagent', { prompt }, { status: 'running' }, id)
    const content = [delegate('Count', 'call_1'), delegate('Sort', 'call_2')]
    database.session().reply().update({ content })
    const child = database.session('ses_child', { parent_id: 'ses_1' })
    child.prompt('You are a subagent spawned by another session.\nSort')
    expect((await child.save()).session.parentCallId).toBe('call_2')
  })
})

describe('undo', () => {
  it('hides turns until a redo', async () => {
    const session = opencode2Database().session()
    const [, second] = ['one', 'two'].map(session.turn)
    session.undo(second)
    expect(said(await session.save())).toEqual(['one', 're: one'])
    session.undo(undefined)
    expect(said(await session.save())).toEqual(['one', 're: one', 'two', 're: two'])
  })

  it.for([
    { from: 0, seen: true },
    { from: 0, seen: false },
    { from: 1, seen: false },
    { from: 4, seen: true },
    { from: 4, seen: false },
  ])('drops them at the next prompt: %j', async ({ from, seen }) => {
    const session = opencode2Database().session()
    const words = ['a', 'b', 'c', 'd', 'e']
    const prompts = words.map(session.turn)
    await session.save()
    session.undo(prompts[from])
    if (seen) await session.save()
    session.commitUndo()
    session.turn('instead')
    expect(said(await session.save())).toEqual([...words.slice(0, from), 'instead'].flatMap((it) => [it, `re: ${it}`]))
  })
})

describe('other rows', () => {
  it('links a fork to its source', async () => {
    const fork = opencode2Database().session('ses_fork', { fork_session_id: 'ses_1' })
    fork.turn('one')
    expect((await fork.save()).session.forkedFrom).toBe('ses_1')
  })

  it('reads a !command as a call, and not the text that repeats it', async () => {
    const session = opencode2Database().session()
    session.add('shell', { shellID: 'sh_1', command: 'false', status: 'exited', exit: 1, output: { output: 'no' } })
    session.add('synthetic', { text: 'The user ran false', metadata: { source: 'shell', shellID: 'sh_1' } })
    expect((await session.save()).messages).toMatchObject([
      { parts: [{ action: { kind: 'shell', command: 'false' } }] },
      { parts: [{ output: 'no', isError: true }] },
    ])
  })

  it('follows background work to its end', async () => {
    const session = opencode2Database().session()
    session.reply().end({ content: [call('shell', {}, { metadata: { status: 'running', shellID: 'sh_1' } })] })
    expect(partsOf((await session.save()).messages, 'tool_result')).toMatchObject([{ background: true }])
    session.add('synthetic', { text: 'It ended', metadata: { source: 'shell', shellID: 'sh_1' } })
    expect(partsOf((await session.save()).messages, 'notice')).toMatchObject([{ kind: 'finished', callId: 'call_1' }])
  })

  it('saves no file of the data folder but an output', async () => {
    const database = opencode2Database()
    const secret = put(join(dirname(database.path), 'auth.json'), '{}')
    const content = [text(`[showing lines 1-1 of 2; full output saved to ${secret}]`)]
    const session = database.session()
    session.reply().end({ content: [call('shell', {}, { content, metadata: { truncated: true } })] })
    expect(partsOf((await session.save()).messages, 'tool_result')[0].file).toBeUndefined()
  })

  it('counts what it does not know, in any table', async () => {
    const { session: open, db } = opencode2Database()
    const session = open()
    session.add('hologram', {})
    const { id } = session.reply().end({ content: [{ type: 'dance' }, text('Still here')] })
    db.prepare(`INSERT INTO session_part VALUES (?, 'ses_1', 0, 'text', NULL, 1, 1, '{}')`).run(id)
    db.prepare(`INSERT INTO blob_ref VALUES ('ses_1', ?, 'hash', 1)`).run(id)
    const saved = await session.save()
    expect(said(saved)).toEqual(['Still here'])
    expect(saved.skipped.map(({ kind }) => kind).sort()).toEqual([
      'content:dance',
      'message:hologram',
      'table:blob_ref',
      'table:session_part',
    ])
  })
})

describe('an upgrade in place', () => {
  const PROMPTS = ['Look at the login page', 'Is the greeting right', 'Now fix the typo', 'Run the tests']

  /** The recorded database. Hiding the new tables gives what 1.x left, and what a Handshake that knows only them reads. */
  function upgraded() {
    const env = { HOME: scratchFolder() }
    const { path, nativeId } = plantFixture(env.HOME, 'opencode', 'v2-upgrade')
    const db = new Database(path)
    onTestFinished(() => void db.close())
    const store = memoryStore()
    const source = () => opencode.transcripts.find(env, nativeId)
    const save = () => store.save(opencode, source())
    return {
      db,
      strays: () => [...opencode.transcripts.strays(env, { after: 0, find: source })],
      save,
      found: () => [[source() ?? []].flat(), [...opencode.transcripts.list(env)], opencode.transcripts.at(env, path)],
      async saveUnderV1() {
        db.exec('ALTER TABLE session_v2 RENAME TO hidden')
        const saved = await save()
        db.exec('ALTER TABLE hidden RENAME TO session_v2')
        return saved
      },
    }
  }
  const prompts = ({ messages }) => messages.filter(({ role }) => role === 'user').map(textOf)

  it('has each turn once, and leaves the messages that were saved where they are', async () => {
    const { save, saveUnderV1 } = upgraded()
    const before = await saveUnderV1()
    const after = await save()
    expect([prompts(before), prompts(after)]).toEqual([PROMPTS.slice(0, 3), PROMPTS])
    expect(after.messages.slice(0, before.messages.length)).toEqual(before.messages)
    expect(partsOf(after.messages, 'summary')).toHaveLength(1)
    expect(after).toMatchObject({ session: { id: before.session.id }, skipped: [] })

    const unsavedBefore = await upgraded().save()
    expect(unsavedBefore.messages.map(({ parts }) => parts)).toEqual(after.messages.map(({ parts }) => parts))
  })

  it('takes back an undo that was pending, as OpenCode does', async () => {
    const { db, save, saveUnderV1 } = upgraded()
    db.exec(`UPDATE session SET revert = json_object('messageID', (SELECT min(id) FROM message))`)
    expect(prompts(await saveUnderV1())).toEqual([])
    expect(prompts(await save())).toEqual(PROMPTS)
  })

  const DROP_AFTER_SUMMARY = `DELETE FROM session_message WHERE seq > (SELECT seq FROM session_message WHERE type = 'compaction')`

  it.for(['under 2.x', 'under 1.x', 'never'])(
    'follows an undo into the turns of 1.x, and keeps the summary before them, when last saved %s',
    async (when) => {
      const { db, save, saveUnderV1 } = upgraded()
      if (when === 'under 2.x') await save()
      if (when === 'under 1.x') await saveUnderV1()
      db.exec(DROP_AFTER_SUMMARY)
      const saved = await save()
      expect(prompts(saved)).toEqual(PROMPTS.slice(0, 2))
      expect(saved.messages.at(-1).parts).toMatchObject([{ type: 'summary' }])
    },
  )

  it.for([
    { why: '1.x wrote it after the upgrade', change: 'UPDATE kv SET time_updated = 1' },
    { why: 'the upgrade is under way', change: `UPDATE kv SET value = '{"phase":"sessions"}'` },
  ])('keeps a turn that has no copy because $why', async ({ change }) => {
    const { db, save } = upgraded()
    db.exec(`${DROP_AFTER_SUMMARY}; ${change}`)
    expect(prompts(await save())).toEqual(PROMPTS.slice(0, 3))
  })

  it.for([
    { since: 'kept it', change: '', count: 1 },
    { since: 'deleted it', change: 'DELETE FROM session_v2', count: 0 },
    { since: 'has yet to copy any', change: 'DELETE FROM session_v2; DELETE FROM kv', count: 1 },
    {
      since: 'has yet to reach it',
      change: `DELETE FROM session_v2; UPDATE kv SET value = '{"phase":"sessions","cursor":"ses_z"}'`,
      count: 1,
    },
    { since: 'came before it', change: 'DELETE FROM session_v2; UPDATE kv SET time_updated = 1', count: 1 },
  ])('counts a session of 1.x or not, where 2.x $since', ({ change, count }) => {
    const { db, found, strays } = upgraded()
    db.exec(
      `PRAGMA foreign_keys = OFF; ${change}; DELETE FROM session_message WHERE session_id NOT IN (SELECT id FROM session_v2)`,
    )
    expect(found().map(({ length }) => length)).toEqual([count, count, count])
    expect(strays()).toEqual([])
  })
})

it('lists every session of a long history', () => {
  const { session, env } = opencode2Database()
  for (let n = 0; n < 450; n++) session(`ses_${n}`)
  expect([...opencode.transcripts.list(env)]).toHaveLength(450)
})
