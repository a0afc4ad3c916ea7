import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { locateHome } from '@handshake/core/home'
import { pino } from 'pino'
import { expect, onTestFinished, test, vi } from 'vitest'
import { claudeTranscript } from '../../../../../tests/support/claude-transcript.ts'
import { scratchFolder } from '../../../../../tests/support/scratch.ts'
import { scratchRepository } from '../../../../../tests/support/scratch-repository.ts'
import { createAdmission } from '../../history/capture/admission.ts'
import { ingest, Posted } from '../../history/capture/ingest.ts'
import { saveSource } from '../../history/capture/save.ts'
import { createRecorder } from '../../history/checkpoints/recorder.ts'
import { defaultLimits } from '../../model/config/snapshot-limits.ts'
import { claudeCode } from '../../system/agents/claude-code/index.ts'
import { createExclusion } from '../../system/exclusion.ts'
import { openDatabase } from '../../system/store/database.ts'
import { deleteSession } from '../../system/store/forgotten.ts'
import { groupCommit } from '../../system/store/group-commit.ts'
import { markCarried } from '../../system/store/messages.ts'
import { updateSession } from '../../system/store/sessions.ts'
import { finishForgetting, forgetSessions } from './forget.ts'

const MARKER = 'zqxjkvmarker'

function start(excluded: string[] = []) {
  const HOME = scratchFolder()
  const home = locateHome({ HOME, HANDSHAKE_HOME: scratchFolder() })
  const db = openDatabase(home.database)
  onTestFinished(() => void db.connection.close())
  const exclusion = createExclusion(() => excluded, { HOME })
  const find = (agent, id) => agent.transcripts.find({ HOME }, id)
  return {
    ...{ HOME, home, db },
    admission: createAdmission({ db, exclusion, find }),
    job: ({ id }) => ({ agent: claudeCode, source: find(claudeCode, id) }),
    post: (id, content, message = 0, working_dir = null) =>
      ingest(
        db,
        Posted.parse({
          agent: 'tool',
          session: { id, title: content, working_dir },
          messages: [{ id: message, role: 'user', content }],
        }),
      ),
    count: (table) => db.all(`SELECT 1 FROM ${table}`).length,
    hasMarker: () => readdirSync(home.root).some((name) => readFileSync(join(home.root, name)).includes(MARKER)),
  }
}

test('no earlier revision of a row survives, however the pages were shuffled', async () => {
  const t = start()
  for (let step = 0; step < 600; step++) {
    await t.post('secret', `${MARKER} ${step} `.repeat(1 + ((step * 37) % 90)), step % 100)
    await t.post(`other ${step % 7}`, `plain ${step} `.repeat(1 + ((step * 53) % 120)), step % 150)
  }
  const session = await t.post('secret', 'harmless')
  expect(t.hasMarker()).toBe(true)
  await forgetSessions(t, [session])
  expect([t.hasMarker(), t.count('sessions')]).toEqual([false, 7])
  expect(t.db.connection.pragma('integrity_check', { simple: true })).toBe('ok')
})

test('erasing that was cut short is finished later', async () => {
  const t = start()
  deleteSession(t.db, await t.post('secret', MARKER))
  expect(t.hasMarker()).toBe(true)
  await finishForgetting(t)
  expect(t.hasMarker()).toBe(false)
})

test('restored copies are named, and their carried turns are found once', async () => {
  const t = start()
  const chain = [await t.post('a', MARKER), await t.post('b', MARKER), await t.post('c', MARKER)]
  for (const index of [1, 2]) {
    updateSession(t.db, { ...chain[index], restoredFrom: chain[index - 1].id })
    markCarried(t.db, chain[index].id)
  }
  const [{ copies }] = await forgetSessions(t, [chain[0]])
  expect(copies.map(({ nativeId }) => nativeId)).toEqual(['b', 'c'])
  expect(t.db.all('SELECT rowid FROM search_index(?)', MARKER)).toEqual([{ rowid: chain[1].head }])
})

test('a snapshot that is being recorded keeps the blob that it shares with a forgotten session', async () => {
  const t = start()
  const repo = scratchRepository({ a: 'committed' })
  repo.write('shared', 'shared')
  repo.write('changing', 'first')
  const options = { db: t.db, env: process.env, log: pino({ enabled: false }), limits: () => defaultLimits }
  const { record } = createRecorder(options)
  const [gone, kept] = [await t.post('a', 'a', 0, repo.root), await t.post('b', 'b', 0, repo.root)]
  await record(gone, 'response')
  repo.write('changing', 'second')

  const recording = record(kept, 'response')
  await new Promise(setImmediate)
  await forgetSessions(t, [gone])
  expect([t.count('checkpoints'), t.count('snapshots'), t.count('blobs')]).toEqual([1, 1, 2])
  expect((await recording).problem).toBeNull()
  await expect(record(gone, 'response')).rejects.toThrow('forgotten')
})

test('a save in flight does not bring a session back', async () => {
  const t = start()
  const transcript = claudeTranscript(t.HOME, '/app')
  const save = () => {
    const job = t.job(transcript)
    return saveSource(t.db, claudeCode, job.source, { admits: (changes) => t.admission.admits(job, changes) })
  }
  transcript.turn(MARKER, MARKER)
  const { session } = await save()
  for (let turn = 0; turn < 40; turn++) transcript.turn(MARKER, 'x'.repeat(100_000))
  const saving = save()
  await vi.waitUntil(() => t.count('chunks') > 1, { interval: 1, timeout: 30_000 })
  await forgetSessions(t, [session])
  expect([await saving, t.count('sessions'), t.hasMarker()]).toEqual([undefined, 0, false])
  expect(t.admission.passesOver(t.job(transcript))).toBe(true)
})

test('nor does a save that found nothing new, and is waiting to share a commit', async () => {
  const t = start()
  const transcript = claudeTranscript(t.HOME, '/app')
  transcript.turn(MARKER, MARKER)
  const job = t.job(transcript)
  const { session } = await saveSource(t.db, claudeCode, job.source)
  const isMoreComing = vi.fn(() => true)
  const touched = { ...job.source, stamp: 'touched' }
  const saving = saveSource(t.db, claudeCode, touched, {
    admits: (changes) => t.admission.admits(job, changes),
    commit: groupCommit(t.db, isMoreComing),
  })
  await vi.waitUntil(() => isMoreComing.mock.calls.length > 0, { interval: 1 })
  await forgetSessions(t, [session])
  await saving
  expect([t.count('sessions'), t.count('sources')]).toEqual([0, 0])
})

test('an excluded source is not read again as it grows, until its entry goes', async () => {
  const excluded = ['/secret']
  const t = start(excluded)
  const transcript = claudeTranscript(t.HOME, '/secret/app')
  transcript.turn('one', 'a')
  expect(await t.admission.screen(t.job(transcript))).toBe(false)
  transcript.turn('two', 'b')
  expect(t.admission.passesOver(t.job(transcript))).toBe(true)
  excluded[0] = '/secret/ap'
  expect([t.admission.passesOver(t.job(transcript)), await t.admission.screen(t.job(transcript))]).toEqual([
    false,
    true,
  ])
})
