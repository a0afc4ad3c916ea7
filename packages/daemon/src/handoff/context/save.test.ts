import fc from 'fast-check'
import { expect, test } from 'vitest'
import type { Fields } from '../../model/context.ts'
import { redact } from '../../system/redact/redact.ts'
import { openDatabase } from '../../system/store/database.ts'
import { contextOf, loadContext } from './load.ts'
import { appendToLedger, checkoutContext, saveContext } from './save.ts'

const SECRETS = ['k9Vx', 'z7Rt'].map((start) => [start, '2mQ7', 'pLw4'].join(''))

function start(db = openDatabase(':memory:'), project = '/nowhere/app') {
  const scope = { project, role: 'default' }
  const save = (fields: Partial<Fields>, expectedVersion?: number, disableMerge?: boolean) =>
    saveContext(db, scope, fields, { expectedVersion, disableMerge })
  const todos = (items: string, version?: number) =>
    save({ open_todos: [...items] }, version).context.open_todos.join('')
  const note = (summary: string) =>
    appendToLedger(db, scope, { conversation_id: null, summary, todos: [], files_changed: [], decisions: [] })
  return { db, scope, save, todos, note, load: () => loadContext(db, scope, 'standard') }
}

test('an omitted field keeps its value and an empty one clears it', () => {
  const { db, scope, save } = start()
  save({ last_summary: 'one', key_context: 'kept', open_todos: ['A'] })
  const { context } = save({ last_summary: '', open_todos: [] }, 1)
  expect(context).toMatchObject({ version: 2, last_summary: '', key_context: 'kept', open_todos: [] })
  expect(contextOf(db, scope.project)).toEqual(context)
  save({ key_context: '' })
  expect(contextOf(db, scope.project)).toBeUndefined()
})

test('a stale save removes only what it saw, and says what was merged', () => {
  const { save } = start()
  save({ open_todos: ['A', 'B'], last_summary: 'base', key_context: 'base' })
  save({ open_todos: ['A', 'C'], last_summary: 'theirs', key_context: 'theirs' })
  expect(save({ open_todos: ['A', 'B', 'D'], last_summary: 'base', key_context: 'mine' }, 1)).toMatchObject({
    context: { version: 3, open_todos: ['A', 'C', 'D'], last_summary: 'theirs', key_context: 'mine' },
    merge: {
      added: ['D'],
      removed: [],
      kept: ['C'],
      stayed_removed: ['B'],
      kept_fields: ['last_summary'],
      overwritten_fields: ['key_context'],
    },
  })
})

test('an item that was removed and added again, by a save or a checkout, survives a stale removal', () => {
  const { db, scope, todos } = start()
  for (const items of ['ABC', 'AC', 'ABC']) todos(items)
  expect(todos('A', 1)).toBe('AB')
  expect(checkoutContext(db, scope, 1)).toMatchObject({ version: 5, open_todos: ['A', 'B', 'C'] })
  expect(todos('', 1)).toBe('BC')
})

test('a refused save changes nothing', () => {
  const { save, todos, note, load } = start()
  todos('A', 0)
  save({ key_context: 'x'.repeat(15_000) })
  const before = load()
  expect(() => save({ open_todos: [] }, 1, true)).toThrow(/version 1.*version 2/)
  for (const unknown of [0, 3]) expect(() => todos('Z', unknown)).toThrow(/is unknown/)
  expect(() => save({ last_summary: 'y'.repeat(15_000) }, 1)).toThrow(/at most 20000/)
  expect(() => note('z'.repeat(15_000))).toThrow(/at most 10000/)
  expect(load()).toEqual(before)
})

test('placeholders that are saved back keep their secrets and count as no change', () => {
  const { save, note, load } = start()
  const open_todos = SECRETS.map((secret) => `rotate DB_PASSWORD=${secret}`)
  const hidden = ['h4Jk', '8sWq', 'n2Bc'].join('')
  note(`API_PASSWORD=${hidden}`)
  save({ open_todos, key_context: `log in with ${hidden}`, last_summary: `used ${SECRETS[0]}` })
  const shown = redact(load()).value
  expect(JSON.stringify(shown)).not.toMatch(/2mQ7|8sWq/)
  save({ last_summary: 'theirs' })
  const back = {
    open_todos: [...shown.open_todos, 'new'],
    key_context: `${shown.key_context}\nmore`,
    last_summary: shown.last_summary,
  }
  expect(save(back, 1).context).toMatchObject({
    open_todos: [...open_todos, 'new'],
    key_context: `log in with ${hidden}\nmore`,
    last_summary: 'theirs',
  })
})

test('the ledger is given by level, and paging reaches every entry once', () => {
  const { db, scope, note } = start()
  const summaries = Array.from({ length: 12 }, (_, index) => `${index} ${'x'.repeat(1500)}`)
  summaries.forEach(note)
  expect(loadContext(db, scope, 'quick').ledger).toEqual([])
  expect(loadContext(db, scope, 'standard').ledger).toHaveLength(5)
  const read = []
  for (let offset: number | null = 0; offset !== null; ) {
    const page = loadContext(db, scope, 'deep', offset)
    expect(page.ledger.length).toBeLessThan(12)
    read.push(...page.ledger.map(({ summary }) => summary))
    offset = page.next_offset
  }
  expect(read).toEqual(summaries.toReversed())
})

test('any run of stale saves agrees with a log of additions and the removals that observed them', () => {
  const db = openDatabase(':memory:')
  let run = 0
  const step = fc.record({
    behind: fc.nat(5),
    open_todos: fc.option(fc.subarray([...'ABCDE']), { nil: undefined }),
    last_summary: fc.option(fc.constantFrom('', 'x', 'y'), { nil: undefined }),
  })
  const property = fc.property(fc.array(step, { maxLength: 25, size: 'max' }), (steps) => {
    const { save } = start(db, `/nowhere/${run++}`)
    save({})
    const additions: { text: string; at: number; removedAt: number }[] = []
    const liveAt = (version: number) => additions.filter(({ at, removedAt }) => at <= version && version < removedAt)
    const summaries = ['', '']
    steps.forEach(({ behind, open_todos, last_summary }, index) => {
      const version = index + 2
      const base = Math.max(1, version - 1 - behind)
      const seen = liveAt(base)
      for (const addition of seen)
        if (open_todos && !open_todos.includes(addition.text))
          addition.removedAt = Math.min(addition.removedAt, version)
      for (const text of open_todos ?? [])
        if (!seen.some((each) => each.text === text)) additions.push({ text, at: version, removedAt: Infinity })
      const changed = last_summary !== undefined && last_summary !== summaries[base]
      summaries.push(changed ? last_summary : (summaries.at(-1) ?? ''))

      const { context } = save({ open_todos, last_summary }, base)
      expect(context).toMatchObject({ version, last_summary: summaries[version] })
      expect(context.open_todos.toSorted()).toEqual([...new Set(liveAt(version).map(({ text }) => text))].sort())
    })
  })
  fc.assert(property, { seed: 5, numRuns: 400 })
})
