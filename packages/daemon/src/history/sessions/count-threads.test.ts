import { expect, test } from 'vitest'
import { memoryStore } from '../../../../../tests/support/saved.ts'
import { updateSession } from '../../system/store/sessions.ts'
import { ingest } from '../capture/ingest.ts'
import { countThreads } from './count-threads.ts'
import { listThreads } from './list-threads.ts'
import { threadOf } from './threads.ts'
import { archiveThread } from './tidying.ts'

test('each count is the length of the list that it stands for', async () => {
  const { db } = memoryStore()
  async function save(id: string, agent: string, project: string | null, origin?: { id: string }) {
    const session = await ingest(db, { agent, session: { id }, messages: [{ id: 1, role: 'user', content: id }] })
    updateSession(db, Object.assign(session, { project, restoredFrom: origin?.id ?? null }))
    return session
  }
  await save('plain', 'one', '/shop')
  await save('homeless', 'two', null)
  const first = await save('first', 'one', '/shop')
  await save('sibling', 'three', '/shop', first)
  await save('third', 'one', '/blog', await save('second', 'two', '/shop', first))
  archiveThread(db, threadOf(db, await save('old', 'one', '/attic')), true)
  archiveThread(db, threadOf(db, await save('copy', 'two', '/blog', await save('shelved', 'one', '/blog'))), true)
  const revived = await save('revived', 'three', '/attic')
  db.run('INSERT INTO archives (session, archived_at) VALUES (?, ?)', revived.id, revived.updatedAt - 60_000)

  const count = countThreads(db)
  expect([count({ archived: true }), count({ project: '/attic' })]).toEqual([2, 1])
  for (const archived of [false, true])
    for (const agent of [undefined, 'one', 'two', 'three'])
      for (const project of [undefined, '/shop', '/blog', '/attic', '/nowhere']) {
        const filter = { archived, agent, project }
        expect(count(filter), JSON.stringify(filter)).toBe(listThreads(db, filter).length)
      }
})
