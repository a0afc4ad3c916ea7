import { expect, test } from 'vitest'
import { emptyState } from '../../model/context.ts'
import { addLedgerEntry, addVersion } from '../../system/store/contexts.ts'
import { openDatabase } from '../../system/store/database.ts'
import { readNotes } from './read.ts'

test('a context’s text keeps the time of the save that brought it in, and is closed once overwritten', () => {
  const db = openDatabase(':memory:')
  const scope = { project: '/app', role: 'default' }
  for (const [index, last_summary] of ['first', 'second'].entries()) {
    const state = { ...emptyState(), last_summary, key_context: 'kept' }
    addVersion(db, {
      ...scope,
      version: index + 1,
      id: `${index}`,
      savedAt: index * 20,
      kind: 'save',
      base: null,
      state,
    })
  }
  const entry = { conversation_id: null, summary: 'between', todos: [], files_changed: [], decisions: [] }
  addLedgerEntry(db, { ...scope, id: 'a', savedAt: 10, entry })

  expect(readNotes(db, { project: '/app' }).map(({ text, time, closed }) => [text, time, closed])).toEqual([
    ['second', 20, false],
    ['between', 10, false],
    ['kept', 0, false],
    ['first', 0, true],
  ])
  expect(readNotes(db)).toHaveLength(4)
  expect([readNotes(db, { project: '/other' }), readNotes(db, { sessions: ['none'] })]).toEqual([[], []])
})
