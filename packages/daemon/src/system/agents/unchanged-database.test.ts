import { utimesSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { put, scratchFolder } from '../../../../../tests/support/scratch.ts'
import { whileUnchanged } from './unchanged-database.ts'

it('lists a database again only once it or its WAL has changed', () => {
  let listings = 0
  const list = whileUnchanged(() => [++listings])
  const path = put(join(scratchFolder(), 'agent.db'), 'pages')
  utimesSync(path, 1, 1)
  expect([...list(path), ...list(path)]).toEqual([1, 1])

  const wal = put(`${path}-wal`, 'pages')
  utimesSync(wal, 2, 2)
  expect([...list(path), ...list(path)]).toEqual([2, 2])
})
