import { copyFileSync, mkdirSync, readFileSync, renameSync, rmSync, statSync, truncateSync } from 'node:fs'
import { join } from 'node:path'
import { locateHome } from '@handshake/core/home'
import { pino } from 'pino'
import { beforeAll, expect, test } from 'vitest'
import { claudeTranscript, wordsOf } from '../../../../../tests/support/claude-transcript.ts'
import { compactSession } from '../../../../../tests/support/compacted.ts'
import { garble, noise, overwrite, pagesOf } from '../../../../../tests/support/damage.ts'
import { scratchFolder } from '../../../../../tests/support/scratch.ts'
import { scratchRepository } from '../../../../../tests/support/scratch-repository.ts'
import { ingest, Posted } from '../../history/capture/ingest.ts'
import { rebuildIfOutdated } from '../../history/capture/rebuild.ts'
import { saveSource } from '../../history/capture/save.ts'
import { createRecorder } from '../../history/checkpoints/recorder.ts'
import { defaultLimits } from '../../model/config/snapshot-limits.ts'
import { omissionsOf } from '../../model/snapshot.ts'
import { claudeCode } from '../../system/agents/claude-code/index.ts'
import { createExclusion } from '../../system/exclusion.ts'
import { checkpointsOf } from '../../system/store/checkpoints.ts'
import { openDatabase, PAGE_SIZE } from '../../system/store/database.ts'
import { isForgotten } from '../../system/store/forgotten.ts'
import { messageById, messagesOf } from '../../system/store/messages.ts'
import { recoveriesIn } from '../../system/store/recovery-reports.ts'
import { listSessions } from '../../system/store/session-queries.ts'
import { readSnapshot } from '../../system/store/snapshots.ts'
import { outdatedSources, progressOf } from '../../system/store/sources.ts'
import { unabridger } from '../../system/store/whole-messages.ts'
import { forgetSessions } from '../forget/forget.ts'
import { recover } from './recover.ts'

const log = pino({ enabled: false })
const agentHome = scratchFolder()
const transcripts = scratchFolder()
const original = locateHome({ HOME: scratchFolder() })
const upTo = (length) => Array.from({ length }, (_, index) => index)
let before: ReturnType<typeof contentsOf>

beforeAll(async () => {
  mkdirSync(original.root)
  const db = openDatabase(original.database)
  const repository = scratchRepository({ tracked: '1' })
  const recorder = createRecorder({ db, env: process.env, log, limits: () => defaultLimits })
  for (const number of upTo(7)) {
    const transcript = claudeTranscript(agentHome, repository.root, { id: `session-${number}` })
    for (const turn of upTo(3)) {
      transcript.prompt(`ask ${number}.${turn} ${'and more '.repeat(100)}`)
      transcript.tool('Bash', { command: 'make' }, noise(`${number}.${turn}`, 9000).toString('hex'))
      transcript.reply(`answer ${number}.${turn}`)
      const source = claudeCode.transcripts.find({ HOME: agentHome }, transcript.id)
      const { session } = await saveSource(db, claudeCode, source)
      repository.write('draft', noise(number, 10_000))
      if (turn === 1) await recorder.record(session, 'manual', { title: `halfway ${number}` })
      if (turn > 0 && number % 2 === 0) compactSession(db, session.id)
      if (turn === 2 && number === 0) await forgetSessions({ db, home: original }, [session])
    }
  }
  const messages = [{ id: 1, role: 'user', content: 'posted' }]
  await ingest(db, Posted.parse({ agent: 'aider', session: { id: 'posted' }, messages }))
  before = contentsOf(db)
  db.connection.close()
  renameSync(agentHome, transcripts)
})

function contentsOf(db) {
  const sessions = listSessions(db, {}).map(({ id, agent, nativeId }) => {
    const checkpoints = checkpointsOf(db, id).map(({ title, head, snapshot }) => ({
      title,
      after: head && wordsOf([messageById(db, head)])[0],
      omitted: snapshot && omissionsOf(readSnapshot(db, snapshot)),
    }))
    const words = wordsOf(messagesOf(db, id).map(unabridger(db, id)))
    return [id, { agent, nativeId, words, checkpoints }]
  })
  return Object.fromEntries(sessions)
}

function damagedCopy(damage: (path: string) => void) {
  const home = locateHome({ HOME: scratchFolder() })
  mkdirSync(home.root)
  for (const file of ['database', 'forgotten']) copyFileSync(original[file], home[file])
  damage(home.database)
  return home
}

const recoverIn = (home, HOME = scratchFolder()) =>
  recover({ home, env: { HOME }, log, exclusion: createExclusion(() => [], { HOME }) })

/** Recovers a damaged copy, and checks what must hold whatever the damage. */
async function recovered(damage: (path: string) => void, HOME?: string) {
  const home = damagedCopy(damage)
  const damaged = readFileSync(home.database)
  await recoverIn(home, HOME)

  const [report] = recoveriesIn(home)
  expect(readFileSync(join(report.folder, 'sessions.db')).equals(damaged)).toBe(true)
  const db = openDatabase(home.database)
  expect(db.connection.pragma('integrity_check', { simple: true })).toBe('ok')
  expect(db.connection.pragma('foreign_key_check')).toEqual([])
  expect(isForgotten(db, 'claude-code', 'session-0')).toBe(true)
  const after = contentsOf(db)
  const exact = Object.keys(after).filter((id) => progressOf(db, after[id].agent, after[id].nativeId)?.complete)
  db.connection.close()
  rmSync(home.root, { recursive: true })
  return { after, exact, ...report }
}

const everyPage = () => upTo(statSync(original.database).size / PAGE_SIZE).map((index) => index + 1)

test.each([
  ['its header', (path) => overwrite(path, 0, noise('header', 100))],
  ['its first page, with the root of the schema', (path) => garble(path, [1])],
  ['all its messages', (path) => garble(path, pagesOf(path, 'messages'))],
  ['all its packs', (path) => garble(path, pagesOf(path, 'packs'))],
  ['all its entries', (path) => garble(path, pagesOf(path, 'entries'))],
  ['all its sessions', (path) => garble(path, pagesOf(path, 'sessions'))],
  ['the list of forgotten sessions', (path) => garble(path, pagesOf(path, 'forgotten'))],
  ['the page above its raw records', (path) => garble(path, pagesOf(path, 'chunks', 'internal'))],
])('a database that lost %s is recovered whole, without any transcript', async (_, damage) => {
  const { after, incomplete } = await recovered(damage)
  expect(after).toEqual(before)
  expect(incomplete).toEqual([])
})

test('sessions that lost their rows and their index are named from their records', async () => {
  const { after } = await recovered(
    (path) =>
      garble(
        path,
        upTo(16).map((index) => index + 1),
      ),
    transcripts,
  )
  for (const [id, session] of Object.entries(before)) if (session.agent !== 'aider') expect(after[id]).toEqual(session)
})

test('lost raw records are read again from the transcripts', async () => {
  const { after, exact, incomplete } = await recovered((path) => garble(path, pagesOf(path, 'chunks')), transcripts)
  expect(after).toEqual(before)
  expect([exact.length, incomplete.map((id) => after[id].agent)]).toEqual([6, ['aider']])
})

test('without transcripts, lost raw records leave the speech, and are never put back as exact', async () => {
  const { after, exact, incomplete } = await recovered((path) => garble(path, pagesOf(path, 'chunks')))
  const speech = (words) => words.filter((text) => /^(ask|answer|posted)/.test(text))
  for (const id of Object.keys(before)) expect(speech(after[id].words)).toEqual(speech(before[id].words))
  expect([exact, incomplete.sort()]).toEqual([[], Object.keys(before).sort()])
})

test('a new version of a reader does not erase the messages whose raw records were lost', async () => {
  const home = damagedCopy((path) => garble(path, pagesOf(path, 'chunks')))
  await recoverIn(home)
  const db = openDatabase(home.database)
  const kept = contentsOf(db)
  const newer = { ...claudeCode, readerVersion: claudeCode.readerVersion + 1 }
  for (const { nativeId } of Object.values(kept)) rebuildIfOutdated(db, newer, nativeId)
  expect(contentsOf(db)).toEqual(kept)
  expect(outdatedSources(db, newer.name, newer.readerVersion)).toEqual([])
})

test('a checkpoint outlives its files, and says which are gone', async () => {
  const { after } = await recovered((path) => garble(path, pagesOf(path, 'blobs')))
  const omitted = Object.values(after).flatMap(({ checkpoints }) => checkpoints.map((each) => each.omitted))
  expect(omitted).toEqual(upTo(6).map(() => [{ path: 'draft', reason: 'unreadable' }]))
})

test.each([
  ['it had only made its folder', (home) => mkdirSync(home.recovering, { recursive: true })],
  [
    'the new database was in place',
    async (home) => {
      await recoverIn(home)
      renameSync(recoveriesIn(home)[0].folder, home.recovering)
    },
  ],
])('a recovery that stopped when %s is finished', async (_, interrupt) => {
  const home = damagedCopy((path) => garble(path, [1]))
  await interrupt(home)
  await recoverIn(home)
  expect(recoveriesIn(home)).toMatchObject([{ recovered: { sessions: 7, checkpoints: 6 } }])
  expect(contentsOf(openDatabase(home.database))).toEqual(before)
})

test('any one page costs at most the sessions that the report names', async () => {
  for (const page of everyPage()) {
    const { after, incomplete } = await recovered((path) => garble(path, [page]))
    expect(Object.keys(after).sort(), `page ${page}`).toEqual(Object.keys(before).sort())
    for (const id of Object.keys(before)) {
      expect(after[id].words, `page ${page}`).toHaveLength(before[id].words.length)
      if (!incomplete.includes(id)) expect(after[id].words, `page ${page}`).toEqual(before[id].words)
    }
  }
}, 600_000)

test('stray bytes inside pages never keep a recovery from finishing', async () => {
  for (const seed of upTo(20)) {
    const home = damagedCopy((path) => {
      // Rows lie at the end of their page.
      for (const page of everyPage()) {
        const dice = noise(`${seed}.${page}`, 4)
        if (dice[0] < 100) overwrite(path, page * PAGE_SIZE - 1 - (dice.readUInt16BE(1) % 700), dice.subarray(3))
      }
    })
    await recoverIn(home)
    const db = openDatabase(home.database)
    expect(db.connection.pragma('integrity_check', { simple: true }), `seed ${seed}`).toBe('ok')
    db.connection.close()
    rmSync(home.root, { recursive: true })
  }
}, 600_000)

test('a row that is well formed but makes no sense costs only its own session', async () => {
  const [id] = Object.keys(before)
  const { after, incomplete } = await recovered((path) => {
    const db = openDatabase(path)
    db.run(`UPDATE messages SET parts = '[{"type":"text"}]', chunk = NULL WHERE session = ?`, id)
    db.connection.close()
  })
  expect([incomplete, { ...after, [id]: before[id] }]).toEqual([[id], before])
})

test('however much is garbled or cut off, no conversation is doubled, and a whole transcript mends its session', async () => {
  const pages = everyPage()
  for (const seed of upTo(30)) {
    const [cut, ...dice] = noise(seed, pages.length + 1)
    const { after, incomplete } = await recovered((path) => {
      garble(
        path,
        pages.filter((_, index) => dice[index] < 2 * seed),
      )
      if (seed % 2) truncateSync(path, Math.floor((statSync(path).size * (cut + 256)) / 513))
    }, transcripts)
    for (const [id, { words }] of Object.entries(after)) {
      if (!incomplete.includes(id)) expect(words, `seed ${seed}`).toEqual(before[id].words)
      else expect(words.length, `seed ${seed}`).toBeLessThanOrEqual(before[id].words.length)
    }
    const wordsWithTranscript = (sessions) =>
      Object.values(sessions)
        .flatMap(({ agent, nativeId, words }) => (agent === 'claude-code' ? [[nativeId, words]] : []))
        .sort()
    expect(wordsWithTranscript(after), `seed ${seed}`).toEqual(wordsWithTranscript(before))
  }
}, 600_000)
