import { randomBytes } from 'node:crypto'
import { appendFileSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { claudeTranscript } from '../../../../../tests/support/claude-transcript.ts'
import { compactSession } from '../../../../../tests/support/compacted.ts'
import { plantFixture } from '../../../../../tests/support/fixtures.ts'
import { memoryStore } from '../../../../../tests/support/saved.ts'
import { scratchFolder } from '../../../../../tests/support/scratch.ts'
import { ingest, Posted } from '../../history/capture/ingest.ts'
import { claudeCode } from '../agents/claude-code/index.ts'
import { codex } from '../agents/codex/index.ts'
import { savedRollout, savedTitle } from '../agents/codex/put-back.ts'
import { requireAgent } from '../agents/index.ts'
import { toLines } from '../agents/records.ts'
import { chunkIdsOf, chunksAtBothEnds, rawLines } from './chunks.ts'
import type { Database } from './database.ts'
import { messagesOf } from './messages.ts'
import { detachLostChunks } from './salvage/mending.ts'
import { latestUnknownShare, noteUnread, unreadEnds } from './signs.ts'
import { unabridger } from './whole-messages.ts'

const wholeOf = (db: Database, id: string) => messagesOf(db, id, { all: true }).map(unabridger(db, id))
const rawOf = (db: Database, id: string, generation = 1) => Buffer.concat([...rawLines(db, id, generation)]).toString()
const longOutput = (step: number) => `output ${step}\n`.repeat(500)

/** A session that was saved after each of its tool calls. */
async function live(steps: number) {
  const HOME = scratchFolder()
  const transcript = claudeTranscript(HOME, '/app')
  const { db, save } = memoryStore()
  const saveNews = () => save(claudeCode, claudeCode.transcripts.find({ HOME }, transcript.id))
  transcript.prompt('Go')
  const { session } = await saveNews()
  for (let step = 0; step < steps; step++) {
    transcript.tool('Bash', { command: 'make' }, longOutput(step))
    await saveNews()
  }
  return { db, session, id: session.id, transcript, saveNews }
}

test.each(['claude-code', 'gemini', 'copilot', 'pi'])(
  'a real session of %s that was saved a record at a time becomes one chunk',
  async (name) => {
    const [HOME, agent, { db, save }] = [scratchFolder(), requireAgent(name), memoryStore()]
    const { path, nativeId } = plantFixture(HOME, name, 'compaction')
    const text = readFileSync(path, 'utf8')
    writeFileSync(path, '')
    let id = ''
    for (const [at, line] of text.split(/(?<=\n)/).entries()) {
      appendFileSync(path, line)
      if (at > 5) id = (await save(agent, agent.transcripts.find({ HOME }, nativeId))).session.id
    }
    const [whole, raw, chunks] = [wholeOf(db, id), rawOf(db, id), chunkIdsOf(db, id)]
    expect(chunks.length).toBeGreaterThan(5)

    compactSession(db, id)
    expect(chunkIdsOf(db, id)).toEqual(chunks.slice(-1))
    expect([wholeOf(db, id), rawOf(db, id), detachLostChunks(db, id)]).toEqual([whole, raw, false])
  },
)

test('what is being read while its chunks are joined comes whole, and once', async () => {
  const { db, id, transcript } = await live(5)
  const [whole, abridged, reading] = [wholeOf(db, id), messagesOf(db, id), rawLines(db, id, 1)]
  const start = [reading.next().value, reading.next().value]
  const ends = chunksAtBothEnds(db, id, 'claude-code', 2 ** 20)
  const first = ends.next().value
  compactSession(db, id)
  expect([first, ...ends].map(({ lines }) => lines).join('')).toBe(readFileSync(transcript.path, 'utf8'))
  expect(chunkIdsOf(db, id)).toHaveLength(1)
  expect(Buffer.concat([...start, ...reading]).toString()).toBe(readFileSync(transcript.path, 'utf8'))
  expect(abridged.map(unabridger(db, id))).toEqual(whole)
})

test('what is being read comes whole when its chunks are joined to one that was saved meanwhile', async () => {
  const { db, id, transcript, saveNews } = await live(3)
  const reading = rawLines(db, id, 1)
  const start = reading.next().value
  transcript.reply('Built')
  await saveNews()
  compactSession(db, id)
  expect(Buffer.concat([start, ...reading]).toString()).toBe(readFileSync(transcript.path, 'utf8'))
})

test('a posted session is compacted, even if its agent has the name of the format', async () => {
  const { db } = memoryStore()
  const post = (content: string) =>
    ingest(
      db,
      Posted.parse({ agent: 'ingest', session: { id: 'posted' }, messages: [{ id: 1, role: 'user', content }] }),
    )
  await post(longOutput(1))
  const { id } = await post(longOutput(2))
  const before = wholeOf(db, id)
  compactSession(db, id)
  expect(wholeOf(db, id)).toEqual(before)
})

test('chunks are not joined over an image, or from one generation to the next', async () => {
  const { db, id, transcript, saveNews } = await live(2)
  const data = `iVBORw0KGg${randomBytes(30_000).toString('base64')}AA`
  transcript.prompt([{ type: 'image', source: { type: 'base64', media_type: 'image/png', data } }])
  await saveNews()
  transcript.reply('A cat')
  await saveNews()
  writeFileSync(transcript.path, '')
  transcript.turn('Anew', 'Yes')
  await saveNews()
  const read = () => [wholeOf(db, id), rawOf(db, id, 1), rawOf(db, id, 2)]
  const before = read()
  compactSession(db, id)
  expect(chunkIdsOf(db, id)).toHaveLength(4)
  expect(read()).toEqual(before)
})

test('chunks that would be read differently as one stay apart', async () => {
  const { db, id, transcript, saveNews } = await live(2)
  transcript.prompt('Of a subagent', { isSidechain: true })
  await saveNews()
  db.run('UPDATE chunks SET reader_state = NULL WHERE id = 4')
  compactSession(db, id)
  expect(chunkIdsOf(db, id)).toEqual([3, 4])
})

test('a Codex session that was named as it went still goes back with its name, and without our record of it', async () => {
  const [HOME, { db, save }] = [scratchFolder(), memoryStore()]
  const { path, nativeId } = plantFixture(HOME, 'codex', 'compaction')
  const text = readFileSync(path, 'utf8')
  writeFileSync(path, '')
  const found = () => codex.transcripts.find({ HOME }, nativeId)
  let id = ''
  for (const [at, line] of text.split(/(?<=\n)/).entries()) {
    appendFileSync(path, line)
    if (at === 9)
      writeFileSync(join(HOME, '.codex/session_index.jsonl'), toLines([{ id: nativeId, thread_name: 'Named' }]))
    id = (await save(codex, found())).session.id
  }
  compactSession(db, id)
  const copy = { source: found(), batches: () => rawLines(db, id, 1), files: () => [] }
  expect([savedTitle(copy), Buffer.concat([...savedRollout(copy, HOME)]).toString()]).toEqual(['Named', text])
  expect(chunkIdsOf(db, id)).toHaveLength(4)
})

test('messages whose keys end alike keep their own content', async () => {
  const { db, id, transcript, saveNews } = await live(1)
  for (const [step, uuid] of ['one-ending', 'two-ending', 'ending', 'three-🙂🙂🙂x'].entries()) {
    transcript.call(`call${step}`, 'Bash', {})
    transcript.result(`call${step}`, longOutput(step + 1), { uuid })
  }
  const { messages } = await saveNews()
  compactSession(db, id)
  expect(wholeOf(db, id)).toEqual(messages)
  expect(db.column(`SELECT length(entry_key) FROM messages WHERE role = 'tool'`)).toEqual([6, 10, 10, 6, 10])
})

test('a tool call at the head is still awaited once it is packed', async () => {
  const { db, id, session, transcript, saveNews } = await live(0)
  transcript.call('call', 'Bash', {})
  transcript.line({ type: 'novelty' })
  await saveNews()
  noteUnread(db, session, 'novelty', 1, Date.now())
  compactSession(db, id)
  expect(unreadEnds(db, 'claude-code', 0)).toMatchObject([{ awaitsTool: true }])
  expect(latestUnknownShare(db, 'claude-code', 0)).toMatchObject({ hasTools: true })
})
