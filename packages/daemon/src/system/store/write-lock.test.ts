import { setImmediate } from 'node:timers/promises'
import { expect, test } from 'vitest'
import { createWriteLock } from './write-lock.ts'

/** Work that begins when the lock lets it, and ends when the test does. */
function stagedWork() {
  const events: string[] = []
  const endings = new Map()
  return {
    events,
    work: (name) => () =>
      new Promise((resolve, reject) => {
        events.push(name)
        endings.set(name, { resolve, reject })
      }),
    async end(name, how = 'resolve') {
      await setImmediate()
      events.push(`${name} ends`)
      endings.get(name)[how](new Error(name))
      await setImmediate()
    },
  }
}

test('exclusive work follows the shared work under way, and precedes what is asked for later', async () => {
  const [lock, { events, work, end }] = [createWriteLock(), stagedWork()]
  lock.shared(work('save 1'))
  lock.shared(work('save 2'))
  lock.exclusive(work('forget'))
  lock.shared(work('save 3'))
  for (const name of ['save 2', 'save 1', 'forget']) await end(name)
  expect(events).toEqual(['save 1', 'save 2', 'save 2 ends', 'save 1 ends', 'forget', 'forget ends', 'save 3'])
})

test('short writes wait only while exclusive work runs, and keep their order even if it fails', async () => {
  const [lock, { events, work, end }] = [createWriteLock(), stagedWork()]
  lock.shared(work('save'))
  const failed = lock.exclusive(work('forget')).catch(({ message }) => message)
  lock.exclusive(work('import'))
  lock.whenFree(() => events.push('hook 1'))
  await end('save')
  for (const name of ['hook 2', 'hook 3']) lock.whenFree(() => events.push(name))
  await end('forget', 'reject')
  expect(events).toEqual(['hook 1', 'save', 'save ends', 'forget', 'forget ends', 'hook 2', 'hook 3', 'import'])
  expect(await failed).toBe('forget')
})
