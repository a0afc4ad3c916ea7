import { appendFileSync, renameSync, rmSync, utimesSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { describe, expect, it } from 'vitest'
import {
  basedOn,
  codexWorld,
  header,
  numbered,
  reply,
  said,
  threadId,
  user,
  zstd,
} from '../../../../../../tests/support/codex-rollouts.ts'
import { put } from '../../../../../../tests/support/scratch.ts'
import { toLines } from '../records.ts'
import { codex } from './index.ts'
import { localDay } from './rollout-files.ts'
import { appendTitle } from './titles.ts'

const [ID, REWIND, FORK] = [threadId(1), threadId(2), threadId(3)]
const { transcripts } = codex
const kept = numbered([header(ID), user('One'), reply('A')])
const abandoned = numbered([user('Two', { id: 'msg_1' }), reply('B')], kept.length)
const rewound = numbered([header(ID, basedOn(ID, kept))], kept.length)

function backdate(path: string) {
  utimesSync(path, 1, 1)
  return path
}

describe('finding threads', () => {
  it('lists each thread once, by the file that Codex would resume', () => {
    const { env, home, plant, pathOf } = codexWorld()
    const current = backdate(plant(`${ID}_${REWIND}`, rewound))
    plant(ID, kept)
    const archived = plant(FORK, kept, 'archived_sessions')
    put(`${pathOf(FORK, 'archived_sessions')}.zst`, '')
    put(join(home, 'sessions/2026/01/02/notes.jsonl'), '')
    expect([...transcripts.list(env)].map(({ path }) => path)).toEqual([current, archived])
  })

  it('honours CODEX_HOME, and finds a thread that has moved since a hook saw it', () => {
    const { home, plant, pathOf } = codexWorld()
    const path = plant(ID, kept, 'archived_sessions')
    expect(transcripts.find({ CODEX_HOME: home }, ID, pathOf(ID))?.path).toBe(path)
    expect(transcripts.find({ CODEX_HOME: home }, ID.slice(0, 8), path)).toBeUndefined()
  })

  it('is not led back to the file that a rewind has just abandoned', () => {
    const { env, plant } = codexWorld()
    const old = plant(ID, kept)
    const current = plant(`${ID}_${REWIND}`, rewound, `sessions/${localDay(new Date()).replaceAll('-', '/')}`)
    expect(transcripts.find(env, ID, old)?.path).toBe(current)
    expect(transcripts.at(env, old)).toMatchObject([{ path: current }])
    expect(transcripts.folders(env, [])).toContain(dirname(current))
  })

  it('looks into a new folder, but only one of its own', () => {
    const { env, home, plant } = codexWorld()
    plant(ID, kept)
    expect(transcripts.at(env, join(home, 'sessions/2026'))).toMatchObject([{ nativeId: ID }])
    expect(transcripts.at(codexWorld().env, join(home, 'sessions/2026'))).toEqual([])
  })

  it('saves a new title though the rollout has not changed', async () => {
    const { home, plant, save } = codexWorld()
    plant(ID, kept)
    for (const title of ['First name', 'Second name']) {
      appendTitle(home, ID, title)
      expect((await save(ID)).session).toMatchObject({ title, messageCount: 2 })
    }
  })
})

describe('following a thread', () => {
  it('doubles nothing when a legacy file is migrated, archived and continued', async () => {
    const { plant, save } = codexWorld()
    const path = plant(ID, [header(ID), user('One'), reply('A')])
    const before = await save(ID)
    renameSync(plant(threadId(9), kept), path)
    await save(ID)
    const archived = plant(ID, [], 'archived_sessions')
    renameSync(path, archived)
    appendFileSync(archived, toLines(abandoned))
    const { messages } = await save(ID)
    expect(said(messages)).toEqual(['One', 'A', 'Two', 'B'])
    expect(messages[1]?.id).toBe(before.messages[1]?.id)
  })

  it('follows a rewind at once, and then the same turn taken again', async () => {
    const { plant, save } = codexWorld()
    const old = plant(ID, [...kept, ...abandoned])
    backdate(old)
    await save(ID)
    const path = plant(`${ID}_${REWIND}`, rewound)
    expect(said((await save(ID)).messages)).toEqual(['One', 'A'])
    appendFileSync(path, toLines([user('Two', { id: 'msg_2' }), reply('B')]))
    expect(said((await save(ID)).messages)).toEqual(['One', 'A', 'Two', 'B'])
  })

  it('gives a fork its history through a rewind and a compressed, archived base', async () => {
    const { plant, pathOf, save } = codexWorld()
    put(`${pathOf(ID, 'archived_sessions')}.zst`, zstd(toLines([...kept, ...abandoned])))
    const middle = [...rewound, user('Three')]
    plant(`${ID}_${REWIND}`, [...middle, user('After the fork')])
    plant(FORK, [header(FORK, { cwd: '/fork', forked_from_id: ID, ...basedOn(REWIND, middle) }), user('Four')])
    const { session, messages } = await save(FORK)
    expect(said(messages)).toEqual(['One', 'A', 'Three', 'Four'])
    expect(session).toMatchObject({ cwd: '/fork', forkedFrom: ID })
  })

  it.each([ID, FORK])('saves a fork whose base is missing or is itself, and counts that', async (base) => {
    const { plant, save } = codexWorld()
    plant(FORK, [header(FORK, basedOn(base, kept)), user('Four')])
    const { messages, skipped } = await save(FORK)
    expect(said(messages)).toEqual(['Four'])
    expect(skipped).toMatchObject([{ kind: 'handshake_missing_history_base' }])
  })

  it('starts again when a pull stopped inside the inherited history', async () => {
    const { env, plant } = codexWorld()
    plant(ID, kept)
    plant(FORK, [header(FORK, basedOn(ID, kept))])
    const [source] = [...transcripts.list(env)].filter(({ nativeId }) => nativeId === FORK)
    const pull = async (cursor: unknown) => {
      const batches = []
      if (source) for await (const batch of transcripts.pull(source, cursor)) batches.push(batch)
      return batches
    }
    const first = await pull(undefined)
    expect((await pull(first[1]?.cursor)).map(({ restart }) => Boolean(restart))).toEqual([true, false, false])
    expect(await pull(first.at(-1)?.cursor)).toEqual([])
  })

  it('goes on from the compressed twin of a long file', async () => {
    const { plant, save } = codexWorld()
    const texts = Array.from({ length: 60 }, (_, n) => `${n} ${'é'.repeat(n === 30 ? 400_000 : 9000)}`)
    const records = [header(ID), ...texts.map((text) => user(text))]
    const path = plant(ID, records.slice(0, 10))
    await save(ID)
    put(`${path}.zst`, zstd(toLines(records)))
    rmSync(path)
    const { messages, skipped } = await save(ID)
    expect([said(messages), skipped]).toEqual([texts, []])
  })
})
