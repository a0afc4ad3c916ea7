import { expect, test, vi } from 'vitest'
import { openCatalogue } from './catalogue.ts'

test("opens on one page with the pinned and this project's first, and finds the oldest of 20,000 once the rest is read", async () => {
  const all = Array.from({ length: 20_000 }, (_, index) => ({
    id: index.toString(16).padStart(8, '0'),
    thread: `thread-${index}`,
    path: [],
    pinned: index === 0,
    nativeId: `native-${index}`,
    title: index === 19_999 ? 'Ancient Café' : 'Routine work',
    project: index === 5000 ? '/here' : '/there',
  }))
  const get = vi
    .fn()
    .mockImplementation(async (_name, { project, offset, limit }) =>
      all.filter((session) => !project || session.project === project).slice(offset, offset + limit),
    )

  const catalogue = await openCatalogue({ get }, '/here')
  expect(catalogue.size()).toBe(101)
  expect(catalogue.matching('').slice(0, 3)).toEqual([all[0], all[5000], all[1]])

  while (!catalogue.complete()) await catalogue.loadMore()
  expect(catalogue.size()).toBe(20_000)
  expect(catalogue.matching('cafe ANCIENT')).toEqual([all[19_999]])
})
