import { expect, test } from 'vitest'
import { createRota } from './rota.ts'

const MINUTE = 60_000
const at = (minutes) => new Date(minutes * MINUTE).toISOString()

function setUp() {
  let now = 0
  const rota = createRota(
    ['a', 'b', 'c'].map((name) => ({ name, label: name, options: [] })),
    () => now,
  )
  return { rota, passTo: (minutes) => (now = minutes * MINUTE) }
}

test('an agent that is limited elsewhere is passed over, and waited for if its reset is the earliest', () => {
  const { rota } = setUp()
  const elsewhere = [{ agent: 'b', limited: true, resetsAt: at(10) }]
  rota.noteLimit(rota.first, at(60))
  const c = rota.next(elsewhere)
  expect(c).toMatchObject({ name: 'c', readyAt: 0 })
  rota.noteLimit(c, null)
  expect(rota.next(elsewhere)).toMatchObject({ name: 'b', readyAt: 10 * MINUTE + 5000 })
})

test('the first choice comes first again once it has reset', () => {
  const { rota, passTo } = setUp()
  rota.noteLimit(rota.first, at(60))
  passTo(61)
  expect(rota.next([]).name).toBe('a')
})

test('an agent that is still limited after its reset is not tried again for that reset', () => {
  const { rota, passTo } = setUp()
  const tried = []
  rota.noteLimit(rota.first, at(60))
  for (let next = rota.next([]); next && tried.length < 10; next = rota.next([])) {
    passTo(Math.max(1, next.readyAt / MINUTE))
    tried.push(next.name)
    rota.noteLimit(next, next.name === 'a' ? at(60) : null)
  }
  expect(tried).toEqual(['b', 'c', 'a'])
})

test('a limit that is noticed only after its reset still gets its one try', () => {
  const { rota, passTo } = setUp()
  passTo(90)
  rota.noteLimit(rota.first, at(60))
  expect(rota.next([]).name).toBe('a')
  rota.noteLimit(rota.first, at(60))
  expect(rota.next([]).name).toBe('b')
})
