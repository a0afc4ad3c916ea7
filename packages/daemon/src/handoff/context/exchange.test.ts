import { afterEach, expect, test, vi } from 'vitest'
import { fieldsOf } from '../../model/context.ts'
import { ledgerLength, liveVersion } from '../../system/store/contexts.ts'
import { openDatabase } from '../../system/store/database.ts'
import { applyContexts, contextsSince } from './exchange.ts'
import { appendToLedger, saveContext } from './save.ts'

afterEach(() => vi.useRealTimers())

function machines() {
  vi.useFakeTimers()
  const [a, b] = ['/laptop/app', '/box/app'].map((project) => {
    const [db, scope] = [openDatabase(':memory:'), { project, role: 'default' }]
    const save = (fields) => {
      vi.advanceTimersByTime(1000)
      saveContext(db, scope, fields)
    }
    const live = () => fieldsOf(liveVersion(db, scope).state)
    return { db, scope, save, live, todos: () => live().open_todos.sort(), mark: undefined }
  })
  function exchange() {
    const sent = [a, b].map((from) => contextsSince(from.db, from.mark))
    for (const [index, to] of [b, a].entries()) applyContexts(to.db, sent[index].records, () => to.scope.project)
    ;[a.mark, b.mark] = sent.map(({ mark }) => mark)
    return sent.flatMap(({ records }) => records)
  }
  return { a, b, exchange }
}

test('both machines end with both sides of a list, and the later writer of each field', () => {
  const { a, b, exchange } = machines()
  a.save({ open_todos: ['A', 'B'], last_summary: 'base' })
  exchange()
  a.save({ open_todos: ['A', 'C'], last_summary: 'earlier', key_context: 'kept' })
  b.save({ open_todos: ['A', 'B', 'D'], last_summary: 'later' })
  exchange()
  for (const each of [a, b]) {
    expect(each.todos()).toEqual(['A', 'C', 'D'])
    expect(each.live()).toMatchObject({ last_summary: 'later', key_context: 'kept' })
  }
})

test('an item that was added again meanwhile survives, and goes once its remover has seen that', () => {
  const { a, b, exchange } = machines()
  a.save({ open_todos: ['A'] })
  exchange()
  for (const open_todos of [[], ['A']]) a.save({ open_todos })
  b.save({ open_todos: [] })
  exchange()
  expect([a.todos(), b.todos()]).toEqual([['A'], ['A']])
  b.save({ open_todos: [] })
  exchange()
  expect([a.todos(), b.todos()]).toEqual([[], []])
})

test('nothing is applied twice or sent back', () => {
  const { a, b, exchange } = machines()
  a.save({ open_todos: ['A'] })
  appendToLedger(a.db, a.scope, { conversation_id: null, summary: 's', todos: [], files_changed: [], decisions: [] })
  applyContexts(b.db, exchange(), () => b.scope.project)
  expect([liveVersion(b.db, b.scope).version, ledgerLength(b.db, b.scope), exchange()]).toEqual([1, 1, []])
})
