import { expect, test } from 'vitest'
import { memoryStore } from '../../../../../tests/support/saved.ts'
import { countsBy } from '../../system/store/session-queries.ts'
import { updateSession } from '../../system/store/sessions.ts'
import { ingest } from '../capture/ingest.ts'
import { countThreads } from './count-threads.ts'
import { listThreads } from './list-threads.ts'
import { threadOf } from './threads.ts'
import { archiveThread } from './tidying.ts'

test('each count is the length of the list that it stands for', async () => {
  const { db } = memoryStore()
  async function save(id: string, agent: string, project: string, origin?: { id: string }) {
    const session = await ingest(db, { agent, session: { id }, messages: [{ id: 1, role: 'user', content: id }] })
    updateSession(db, Object.assign(session, { project, restoredFrom: origin?.id ?? null }))
    return session
  }
  await save('plain', 'one', '/shop')
  const first = await save('first', 'one', '/shop')
  await save('sibling', 'three', '/shop', first)
  await save('third', 'one', '/blog', await save('second', 'two', '/shop', first))
  archiveThread(db, threadOf(db, await save('old', 'one', '/attic')), true)
  archiveThread(db, threadOf(db, await save('copy', 'two', '/blog', await save('shelved', 'one', '/blog'))), true)

  const { among, ...totals } = countThreads(db)
  expect(totals).toEqual({ threads: listThreads(db, {}).length, archived: 2 })
  for (const column of ['agent', 'project'] as const)
    for (const { value, count } of countsBy(db, column))
      expect(among(column, value, count), value).toBe(listThreads(db, { [column]: value }).length)
})
