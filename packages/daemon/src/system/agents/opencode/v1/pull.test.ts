import { describe, expect, it } from 'vitest'
import { opencodeDatabase, text, tool } from '../../../../../../../tests/support/opencode-database.ts'
import { type Message, partsOf, textOf } from '../../../../model/message.ts'
import type { Batch, Source } from '../../agent.ts'
import { BATCH_BYTES } from '../../jsonl-file.ts'
import { pull } from '../pull.ts'

const said = ({ messages }: { messages: Message[] }) => messages.map(textOf)
const turns = (...prompts: string[]) => prompts.flatMap((prompt) => [prompt, `re: ${prompt}`])
const undo = (messageID: string) => JSON.stringify({ messageID })

/** Each call gives the batches since the one before. */
function follower(source: () => Source | undefined) {
  let cursor: unknown
  return async () => {
    const found = source()
    if (!found) throw new Error('No source')
    const batches: Batch[] = []
    for await (const batch of pull(found, cursor)) {
      batches.push(batch)
      cursor = JSON.parse(JSON.stringify(batch.cursor))
    }
    return batches
  }
}

describe.each([true, false])('with a change log: %s', (changeLog) => {
  const start = () => opencodeDatabase({ changeLog }).session()

  it('pulls a long session in batches, and then only the new turn', async () => {
    const session = start()
    for (let n = 0; n < 100; n++) session.turn('x'.repeat(10_000))
    const next = follower(session.source)
    const batches = await next()
    expect(batches.length).toBeGreaterThan(3)
    expect(Math.max(...batches.map(({ lines }) => lines.length))).toBeLessThan(BATCH_BYTES * 1.1)
    expect(await next()).toEqual([])
    session.turn('short')
    const [batch] = await next()
    expect(batch?.lines.length).toBeLessThan(1000)
    expect(JSON.stringify(batch?.cursor).length).toBeLessThan(1000)
  })

  it('does not store a streaming reply or a prompt’s diffs again and again', async () => {
    const session = start()
    const next = follower(session.source)
    const prompt = session.prompt(text('Go'))
    await next()
    const reply = session.reply(text('Let'))
    reply.part(0, text('Let me'))
    prompt.update({ summary: { diffs: ['a'] } })
    expect(await next()).toEqual([])
    reply.part(1, tool('bash', { command: 'make' }, { status: 'running' }))
    expect(await next()).toHaveLength(1)
    reply.part(1, tool('bash', { command: 'make' }, { status: 'running', metadata: { output: 'cc a.c' } }))
    expect(await next()).toEqual([])
  })

  it('saves a call that is still running, and its result when that comes', async () => {
    const session = start()
    session.prompt(text('Go'))
    const reply = session.reply(tool('bash', { command: 'make' }, { status: 'running' }))
    const running = await session.save()
    expect(running.messages.map(({ role }) => role)).toEqual(['user', 'assistant'])
    expect(running.respondedAt).toBeUndefined()

    reply.part(0, tool('bash', { command: 'make' }, { status: 'completed', output: 'built' }))
    reply.end({ finish: 'tool-calls' })
    session.reply(text('Done')).end()
    const { messages, respondedAt } = await session.save()
    expect(messages.map(({ role }) => role)).toEqual(['user', 'assistant', 'tool', 'assistant'])
    expect(respondedAt).toBeDefined()
  })

  it('finishes a reply that a queued prompt has overtaken', async () => {
    const session = start()
    session.prompt(text('one'))
    const reply = session.reply(text('Hal'))
    session.prompt(text('two'))
    await session.save()
    reply.part(0, text('Half and whole'))
    reply.end()
    expect(said(await session.save())).toEqual(['one', 'Half and whole', 'two'])
  })

  it('waits for the parts of a prompt', async () => {
    const session = start()
    const prompt = session.prompt(text('injected', { synthetic: true }))
    await session.save()
    prompt.part(1, text('mine'))
    expect(said(await session.save())).toEqual(['mine'])
  })

  it('orders messages by time when their ids have wrapped', async () => {
    const session = start()
    session.message({ role: 'user' }, [text('first')], 'msg_fff')
    await session.save()
    session.message({ role: 'user' }, [text('second')], 'msg_000')
    expect(said(await session.save())).toEqual(['first', 'second'])
  })

  it('follows undo, redo and the delete that the next prompt makes', async () => {
    const session = start()
    const [, two = '', three = ''] = ['one', 'two', 'three'].map(session.turn)
    session.set('revert', undo(two))
    expect(said(await session.save())).toEqual(turns('one'))
    session.set('revert', undo(three))
    expect(said(await session.save())).toEqual(turns('one', 'two'))
    session.set('revert', null)
    expect(said(await session.save())).toEqual(turns('one', 'two', 'three'))

    session.set('revert', undo(two))
    await session.save()
    session.deleteFrom(two)
    session.set('revert', null)
    expect(said(await session.save())).toEqual(turns('one'))
    session.turn('four')
    expect(said(await session.save())).toEqual(turns('one', 'four'))
  })

  it.each([0, 1, 9])('notices an undo back to turn %i that it never saw pending', async (kept) => {
    const session = start()
    const prompts = Array.from({ length: 10 }, (_, n) => `turn ${n}`)
    const ids = prompts.map(session.turn)
    await session.save()
    session.deleteFrom(ids[kept] ?? '')
    session.turn('instead')
    expect(said(await session.save())).toEqual(turns(...prompts.slice(0, kept), 'instead'))
  })

  it('does not take a half-deleted session for an undo', async () => {
    const { session: create, db } = opencodeDatabase({ changeLog })
    const session = create()
    session.prompt(text('one'))
    session.reply(text('a'), text('b')).end()
    const before = said(await session.save())
    db.exec(`DELETE FROM part WHERE data LIKE '%"b"%'`)
    expect(said(await session.save())).toEqual(before)
    session.deleteFrom('')
    expect(said(await session.save())).toEqual(before)
  })
})

it('revises an old message in place without touching the status, but not for pruning', async () => {
  const session = opencodeDatabase().session()
  const state = { status: 'completed', output: 'before' }
  const old = session.reply(tool('grep', {}, state)).end({ finish: 'tool-calls' })
  for (let n = 0; n < 5; n++) session.turn(`turn ${n}`)
  await session.save()
  old.part(0, tool('grep', {}, { ...state, output: 'after' }))
  const saved = await session.save()
  expect(partsOf(saved.messages, 'tool_result')).toMatchObject([{ output: 'after' }])
  expect(saved.session.status).toBe('idle')

  const next = follower(session.source)
  await next()
  old.part(0, tool('grep', {}, { ...state, time: { compacted: 1 } }))
  expect(await next()).toEqual([])
})
