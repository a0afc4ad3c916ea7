import { setImmediate as nextTurn } from 'node:timers/promises'
import { expect, onTestFinished, test, vi } from 'vitest'
import { openDatabase } from './database.ts'
import { groupCommit } from './group-commit.ts'
import { toRow } from './message-row.ts'
import { openSession } from './sessions.ts'

test('a write that fails is rolled back alone, and the others of its group are stored and indexed once', async () => {
  const db = openDatabase(':memory:')
  const commit = groupCommit(db)
  const outcomes = await Promise.allSettled(
    ['first', 'broken', 'last'].map((name, place) =>
      commit((index) => {
        openSession(db, 'codex', name, 0)
        index([[place, toRow({ role: 'user', parts: [{ type: 'text', text: 'hello' }] })]])
        if (name === 'broken') throw new Error('no')
        return name
      }),
    ),
  )
  expect(outcomes).toMatchObject([{ value: 'first' }, { reason: { message: 'no' } }, { value: 'last' }])
  expect(db.tuples('SELECT native_id FROM sessions ORDER BY 1').flat()).toEqual(['first', 'last'])
  expect(db.tuples(`SELECT rowid FROM search_index('hello')`).flat()).toEqual([0, 2])
})

test('a write waits for others while more is coming, but not for ever', async () => {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] })
  onTestFinished(() => void vi.useRealTimers())
  let isMoreComing = true
  const commit = groupCommit(openDatabase(':memory:'), () => isMoreComing)
  const written = []
  const write = (name: string) => commit(() => written.push(name))

  void write('first')
  await nextTurn()
  expect(written).toEqual([])
  isMoreComing = false
  await write('second')
  expect(written).toEqual(['first', 'second'])

  isMoreComing = true
  const alone = write('alone')
  vi.runAllTimers()
  expect(await alone).toBe(3)
})
