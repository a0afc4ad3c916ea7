import { readFileSync, statSync, utimesSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect, test } from 'vitest'
import { seeded, times } from '../../../../../bench/history/random.ts'
import { claudeTranscript, wordsOf } from '../../../../../tests/support/claude-transcript.ts'
import { memoryStore } from '../../../../../tests/support/saved.ts'
import { scratchFolder } from '../../../../../tests/support/scratch.ts'
import { ingest, Posted } from '../../history/capture/ingest.ts'
import { rebuildIfOutdated } from '../../history/capture/rebuild.ts'
import { searchHistory } from '../../history/search/search.ts'
import { claudeCode } from '../../system/agents/claude-code/index.ts'
import { rawLines } from '../../system/store/chunks.ts'
import { compactionSteps } from '../../system/store/compaction.ts'
import { GarbledValue } from '../../system/store/compression.ts'
import { openDatabase } from '../../system/store/database.ts'
import { deleteSession } from '../../system/store/forgotten.ts'
import { lastMessages, messageById, messagesMentioning, messagesOf } from '../../system/store/messages.ts'
import { compactAgain } from '../../system/store/migrations/029-compact-again.ts'
import { setLostRaw } from '../../system/store/rebuilding.ts'
import { isSound } from '../../system/store/soundness.ts'
import { usedBytes } from '../../system/store/thinning.ts'
import { unabridger } from '../../system/store/whole-messages.ts'
import { compact, isCompactionDue } from './compact.ts'

const LAST_WEEK = Date.now() - 7 * 86_400_000
const WORDS = ['the', 'cache', 'is', 'stale', 'naïve', '修复', '🙂', '\\é', 'line\nbreak', '"quoted"', '\u2028']

/** A session of several packs and chunks, with a rewound turn. */
async function saved(time = LAST_WEEK) {
  const HOME = scratchFolder()
  const random = seeded(1)
  const prose = () => times(300, () => random.pick(WORDS)).join(' ')
  const transcript = claudeTranscript(HOME, '/app', { at: () => time })
  const fork = transcript.turn('first', 'one')
  transcript.turn('rewound', 'two')
  transcript.prompt('instead', { parentUuid: fork })
  for (const turn of times(120, String)) {
    transcript.tool('Bash', { command: `make step${turn}` }, prose())
    transcript.reply(prose())
  }
  const { db, save } = memoryStore()
  const saveNews = () => save(claudeCode, claudeCode.transcripts.find({ HOME }, transcript.id))
  const { session } = await saveNews()
  const run = () => compact({ db, progress() {} }, null)
  return { db, session, transcript, saveNews, run, all: () => messagesOf(db, session.id, { all: true }) }
}

test('a quiet session takes less room, and reads as it did in every way', async () => {
  const { db, session, transcript, run, all } = await saved()
  const unabridge = () => unabridger(db, session.id)
  const read = () => ({
    all: all().map(unabridge()),
    abridged: all().map(({ parts }) => parts),
    live: messagesOf(db, session.id).map(unabridge()),
    last: lastMessages(db, session.id, 200).map(unabridge()),
    each: all()
      .map(({ id }) => messageById(db, id))
      .map(unabridge()),
    mentioning: messagesMentioning(db, session.id, 'make step7"').map(unabridge()),
    found: searchHistory(db, 'step77', { limit: 5 }),
  })
  const [before, bytes] = [read(), usedBytes(db)]
  expect([before.mentioning.length, before.found.length, isCompactionDue(db)]).toEqual([1, 1, true])

  await run()
  expect(read()).toEqual(before)
  expect(Buffer.concat([...rawLines(db, session.id, 1)]).equals(readFileSync(transcript.path))).toBe(true)
  expect(bytes - usedBytes(db)).toBeGreaterThan(150_000)
  expect([isCompactionDue(db), isSound(db), db.value('SELECT count(*) > 2 FROM packs')]).toEqual([false, true, 1])
})

test('a compacted session goes on, and is compacted again', async () => {
  const { db, transcript, saveNews, run, all } = await saved()
  await run()
  const before = wordsOf(all())
  transcript.turn('more', 'done')
  await saveNews()
  expect(isCompactionDue(db)).toBe(true)
  await run()
  expect(wordsOf(all())).toEqual([...before, 'more', 'done'])
  expect(db.value('SELECT count(DISTINCT segid) FROM search_index_idx')).toBe(1)
  for (const word of ['first', 'more']) expect(searchHistory(db, word, { limit: 5 })).toHaveLength(1)
})

test('what database 28 had compacted is compacted again, and a large run leaves no gaps in the file', async () => {
  const { db, session, transcript, saveNews, run, all } = await saved()
  transcript.tool('Bash', { command: 'make' }, 'ok\n'.repeat(1_000_000))
  await saveNews()
  await run()
  const path = join(scratchFolder(), 'sessions.db')
  db.connection.exec('CREATE TABLE gaps (filler)')
  for (let row = 0; row < 200; row++) db.run('INSERT INTO gaps VALUES (zeroblob(2000))')
  db.run('UPDATE gaps SET filler = NULL')
  await db.connection.backup(path)

  const upgraded = openDatabase(path)
  expect(isCompactionDue(upgraded)).toBe(false)
  upgraded.connection.exec(compactAgain)
  expect(isCompactionDue(upgraded)).toBe(true)
  // So that even this file's working copy does not fit in memory.
  upgraded.connection.pragma('cache_size = 5')
  utimesSync(dirname(path), 0, 0)
  await compact({ db: upgraded, progress() {} }, null)
  expect(statSync(dirname(path)).mtimeMs, 'the working copy came and went beside the file').toBeGreaterThan(0)
  expect([messagesOf(upgraded, session.id, { all: true }), isSound(upgraded)]).toEqual([all(), true])
  expect(statSync(path).size + statSync(`${path}-wal`).size).toBeLessThan(usedBytes(db) - 300_000)
  upgraded.connection.close()
})

test('a compacted session is derived again, and compacted again', async () => {
  const { db, transcript, run, all } = await saved()
  await run()
  const before = wordsOf(all())
  rebuildIfOutdated(db, { ...claudeCode, readerVersion: claudeCode.readerVersion + 1 }, transcript.id)
  expect([wordsOf(all()), isCompactionDue(db)]).toEqual([before, true])
  await run()
  expect([wordsOf(all()), isSound(db)]).toEqual([before, true])
})

test('a session that is in use, or that has lost raw records, is left as it is', async () => {
  expect(isCompactionDue((await saved(Date.now())).db)).toBe(false)
  const { db, session } = await saved()
  setLostRaw(db, [session.id])
  expect(isCompactionDue(db)).toBe(false)
})

test('the messages of a very long session are not packed', async () => {
  const { db, run } = await saved()
  db.run('UPDATE sessions SET message_count = 20000')
  await run()
  expect([db.all('SELECT 1 FROM packs'), isCompactionDue(db)]).toEqual([[], false])
})

test('a message that is revised while its pack is made, or afterwards, keeps its revision', async () => {
  const { db } = memoryStore()
  const post = (...texts: string[]) => {
    const messages = texts.map((content, id) => ({ id, role: 'user', content }))
    return ingest(db, Posted.parse({ agent: 'aider', session: { id: 'posted' }, messages }))
  }
  const { id } = await post('a', 'b', 'c', 'd')
  const steps = [...compactionSteps(db, id)]
  await post('during', 'b', 'c', 'd')
  for (const { write } of steps) db.transaction(write)
  await post('during', 'b', 'after', 'd')
  expect(wordsOf(messagesOf(db, id))).toEqual(['during', 'b', 'after', 'd'])
})

test.each(['before', 'after'])(
  'a session that is forgotten %s its compaction is written leaves nothing',
  async (when) => {
    const { db, session } = await saved()
    const writes = [...compactionSteps(db, session.id)].map(({ write }) => write)
    const forget = () => deleteSession(db, session)
    for (const write of when === 'before' ? [forget, ...writes] : [...writes, forget]) db.transaction(write)
    expect(['packs', 'chunks', 'messages', 'compacted'].flatMap((table) => db.all(`SELECT 1 FROM ${table}`))).toEqual(
      [],
    )
  },
)

test.each([
  [
    'has a changed byte',
    `UPDATE packs SET brotli = unhex(hex(substr(brotli, 1, 99)) || 'FFFF' || hex(substr(brotli, 102)))`,
  ],
  ['is gone', 'DELETE FROM packs'],
])('a pack that %s is noticed', async (_, damage) => {
  const { db, run, all } = await saved()
  await run()
  db.run(`${damage} WHERE rowid = 2`)
  expect(all).toThrow(GarbledValue)
  expect(isSound(db)).toBe(false)
})

test('a damaged chunk is not sealed anew', async () => {
  const { db, run } = await saved()
  db.run(`UPDATE chunks SET brotli = unhex('1100000000' || hex(substr(brotli, 6)))`)
  await expect(run()).rejects.toThrow(GarbledValue)
  expect(isSound(db)).toBe(false)
})
