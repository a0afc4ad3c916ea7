import { utimesSync } from 'node:fs'
import { join } from 'node:path'
import { pino } from 'pino'
import { beforeEach, expect, test, vi } from 'vitest'
import { put, scratchFolder } from '../../../../../tests/support/scratch.ts'
import { openDatabase } from '../../system/store/database.ts'
import { openSession } from '../../system/store/sessions.ts'
import { noteTurn } from '../../system/store/signs.ts'
import { trackFailures } from './failures.ts'
import { findStalls } from './stalls.ts'

beforeEach(() => {
  vi.useFakeTimers({ toFake: ['Date'] })
  return () => vi.useRealTimers()
})

test('turns whose hooks have only just fired are not missing yet', () => {
  const db = openDatabase(':memory:')
  const failures = trackFailures(pino({ level: 'silent' }))
  for (const id of ['a', 'b', 'c']) noteTurn(db, openSession(db, 'pi', id, Date.now()), Date.now())
  vi.setSystemTime(Date.now() + 4000)
  expect(findStalls(db, failures)).toEqual([])
  vi.setSystemTime(Date.now() + 2000)
  expect(findStalls(db, failures)).toEqual([{ agent: 'pi', label: 'Pi', cause: 'turns' }])
})

test('a transcript that is in use and keeps failing is a stall after a minute, but an old one never is', () => {
  const db = openDatabase(':memory:')
  const failures = trackFailures(pino({ level: 'silent' }))
  const [live, old] = ['live', 'old'].map((name) => put(join(scratchFolder(), name), ''))
  utimesSync(old, 1e9, 1e9)
  failures.note('live', { agent: 'codex', path: live }, new Error('disk full'))
  failures.note('old', { agent: 'pi', path: old }, new Error('permission denied'))
  expect(findStalls(db, failures)).toEqual([])

  vi.setSystemTime(Date.now() + 61_000)
  failures.note('live', { agent: 'codex', path: live }, new Error('disk full'))
  expect(findStalls(db, failures)).toEqual([{ agent: 'codex', label: 'Codex', cause: 'failing' }])
  failures.note('live', { agent: 'codex', path: live })
  expect(findStalls(db, failures)).toEqual([])
})
