import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { readBlob } from '../../packages/daemon/src/system/store/blobs.ts'
import { checkpointsOf } from '../../packages/daemon/src/system/store/checkpoints.ts'
import { openDatabase } from '../../packages/daemon/src/system/store/database.ts'
import { claudeTranscript, wordsOf } from '../support/claude-transcript.ts'
import { plantFixture } from '../support/fixtures.ts'
import { eventually, sandbox } from '../support/sandbox.ts'
import { latestSnapshotOf } from '../support/saved.ts'
import { put } from '../support/scratch.ts'

const DAY = 86_400_000
const only = async (box) => (await box.json(['list']))[0]
const database = (box) => openDatabase(join(box.home, '.handshake', 'sessions.db'))

test('the first start imports every agent, newest first, and old history has stopped', async () => {
  const box = sandbox()
  for (const agent of ['claude-code', 'codex', 'opencode']) plantFixture(box.home, agent, 'subagent')
  const old = claudeTranscript(box.home, box.project, { at: () => Date.parse('2024-01-01') })
  old.prompt('long ago')
  expect(await box.json(['sync'])).toEqual({ sessions: 4, failures: [] })
  const sessions = await box.json(['list'])
  expect(sessions.map(({ agent }) => agent).sort()).toEqual(['claude-code', 'claude-code', 'codex', 'opencode'])
  expect(sessions.at(-1)).toMatchObject({ title: 'long ago', status: 'stopped', updatedAt: '2024-01-01T00:00:00.000Z' })
  for (const { id } of sessions.slice(0, 3)) expect((await box.json(['show', id])).subagents).toHaveLength(1)
})

test('without hooks, a store that appears later is followed turn by turn', async () => {
  const box = sandbox()
  await box.json(['sync'])
  const transcript = claudeTranscript(box.home, box.project)
  transcript.prompt('one')
  await eventually(async () => expect(await only(box)).toMatchObject({ status: 'running', messageCount: 1 }))
  transcript.reply('a')
  await eventually(async () => expect(await only(box)).toMatchObject({ status: 'idle', messageCount: 2 }))
})

test('a daemon that is started with another profile saves that one and the one that setup saw', async () => {
  const box = sandbox()
  put(join(box.home, '.handshake', 'environment.json'), '{}')
  claudeTranscript(box.home, box.project).turn('personal', 'a')
  claudeTranscript(join(box.home, 'work'), box.project).turn('work', 'a')
  const env = { CLAUDE_CONFIG_DIR: join(box.home, 'work', '.claude') }
  expect(await box.json(['sync'], { env })).toMatchObject({ sessions: 2 })
})

test('sessions that another version of a reader made are rebuilt at the next start, without their transcripts', async () => {
  const box = sandbox()
  claudeTranscript(box.home, box.project).turn('one', 'a')
  await box.json(['sync'])
  await box.json(['daemon', 'stop'])
  rmSync(join(box.home, '.claude'), { recursive: true })
  database(box)
    .connection.exec(
      `UPDATE sources SET reader_version = 0; DELETE FROM messages; UPDATE sessions SET message_count = 0`,
    )
    .close()
  await eventually(async () => expect(await only(box)).toMatchObject({ title: 'one', messageCount: 2 }))
})

test('a deleted transcript erases nothing', async () => {
  const box = sandbox()
  const transcript = claudeTranscript(box.home, box.project)
  transcript.turn('one', 'a')
  await box.json(['sync'])
  rmSync(join(box.home, '.claude'), { recursive: true })
  await box.json(['sync'])
  expect(wordsOf((await box.json(['show', transcript.id])).messages)).toEqual(['one', 'a'])
})

test('status follows hooks and transcript, and a usage limit outlasts quitting', async () => {
  const box = sandbox()
  await box.json(['sync'])
  const transcript = claudeTranscript(box.home, box.project)
  const hook = (event) => box.run(['hook', 'claude'], { input: transcript.hook(event) })
  await hook('SessionStart')
  expect(await box.json(['list'])).toEqual([])
  transcript.prompt('go')
  transcript.call('c1', 'Bash', { command: 'ls' })
  await box.json(['sync'])
  await hook('PermissionRequest')
  transcript.result('c1', 'ok')
  transcript.limit()
  await box.json(['sync'])
  await hook('SessionEnd')
  const { session, transitions } = await box.json(['show', transcript.id])
  expect(transitions.map(({ status }) => status)).toEqual(['idle', 'running', 'waiting', 'running', 'error'])
  expect(session).toMatchObject({ status: 'error', statusReason: 'usage limit' })
})

describe('checkpoints', () => {
  test('a response leaves one, with the working tree, though Stop fires before the reply is on disk', async () => {
    const box = sandbox()
    await box.json(['sync'])
    const transcript = claudeTranscript(box.home, box.project)
    transcript.prompt('go')
    put(join(box.project, 'new.txt'), 'unsaved work')
    await box.http('/hooks/claude-code', JSON.parse(transcript.hook('Stop')))
    transcript.reply('done')
    await box.json(['sync'])

    const [db, { id }] = [database(box), await only(box)]
    expect(checkpointsOf(db, id).filter(({ kind }) => kind === 'response')).toHaveLength(1)
    const { branch, changes } = latestSnapshotOf(db, id)
    expect([branch, changes[0].path, String(readBlob(db, changes[0].worktree.content.hash))]).toEqual([
      'main',
      'new.txt',
      'unsaved work',
    ])
  })

  test("an old session found by the first import never gets today's tree", async () => {
    const box = sandbox()
    claudeTranscript(box.home, box.project, { at: () => Date.now() - DAY }).turn('go', 'done')
    await box.json(['sync'])
    expect(checkpointsOf(database(box), (await only(box)).id)).toEqual([])
  })

  test('a response that is saved together with the next prompt still leaves one', async () => {
    const box = sandbox()
    const transcript = claudeTranscript(box.home, box.project)
    transcript.turn('go', 'done')
    transcript.prompt('queued')
    await box.json(['sync'])
    const { session, messages } = await box.json(['show'])
    expect(checkpointsOf(database(box), session.id).at(-1)).toMatchObject({ kind: 'response', head: messages[1].id })
  })

  test('a failing git still saves the conversation', async () => {
    const box = sandbox()
    box.program('git', '#!/bin/sh\necho broken >&2; exit 1\n')
    claudeTranscript(box.home, box.project).turn('go', 'done')
    await box.json(['sync'])
    const { id, messageCount } = await only(box)
    expect([messageCount, checkpointsOf(database(box), id)]).toMatchObject([
      2,
      [{ snapshot: null, problem: expect.any(String) }],
    ])
  })
})

test('doctor warns when the latest session is not understood, though older ones were', async () => {
  const box = sandbox()
  claudeTranscript(box.home, box.project, { at: () => Date.now() - DAY }).turn('one', 'a')
  await box.json(['sync'])
  expect((await box.run(['doctor'])).stdout).not.toContain('nothing in its latest session')
  claudeTranscript(box.home, box.project).line({ type: 'utterance', words: 'a new format' })
  await box.json(['sync'])
  expect((await box.run(['doctor'])).stdout).toContain('nothing in its latest session was understood')
})
