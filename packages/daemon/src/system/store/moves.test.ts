import { expect, test } from 'vitest'
import { openDatabase } from './database.ts'
import { moveProject } from './moves.ts'

test('a context joins one at the new path with every version, and a path that only starts alike stays', () => {
  const db = openDatabase(':memory:')
  db.run(
    `INSERT INTO context_versions (project, version, base, saved_at, id, role, kind, state) VALUES
     ('/app', 1, NULL, 1, 'a', '', '', '{}'), ('/app', 2, 1, 2, 'b', '', '', '{}'), ('/apple', 1, NULL, 1, 'c', '', '', '{}'),
     ('/shop', 1, NULL, 3, 'd', '', '', '{}'), ('/shop', 2, 1, 4, 'e', '', '', '{}')`,
  )
  moveProject(db, { was: '/app', now: '/shop', until: 5 })
  expect(db.tuples('SELECT project, version, base FROM context_versions ORDER BY id')).toEqual([
    ['/shop', 1, null],
    ['/shop', 2, 1],
    ['/apple', 1, null],
    ['/shop', 3, null],
    ['/shop', 4, 3],
  ])
})
