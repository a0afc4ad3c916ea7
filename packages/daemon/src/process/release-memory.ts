import { setImmediate as nextTurn } from 'node:timers/promises'
import Sqlite from 'better-sqlite3'
import type { Database } from '../system/store/database.ts'

/** Less work than this between two calls is a lull. Releasing during a burst would only slow the rest of it. */
const LULL_CPU_MS = 300
/** Growth that is worth a release. Idling leaves garbage too, and releasing that each minute would cost more than the rest of it. */
const SLACK = { afterBurst: 2 * 2 ** 20, otherwise: 8 * 2 ** 20 }

/** Gives a way to hand back what work left behind: 20 MB after the start and 100 after an import, which would otherwise stay. */
export function memoryRelease(db: Database): () => Promise<void> {
  let settled = 0
  let wasBusy = false
  let lastCall = process.cpuUsage()
  return async () => {
    const { user, system } = process.cpuUsage(lastCall)
    const slack = wasBusy ? SLACK.afterBurst : SLACK.otherwise
    wasBusy = (user + system) / 1000 > LULL_CPU_MS
    if (!wasBusy && process.memoryUsage.rss() > settled + slack) {
      db.connection.pragma('shrink_memory')
      if (process.features.inspector) await shrinkHeap()
      if (process.platform === 'linux') trimAllocator()
      settled = process.memoryUsage.rss()
    }
    lastCall = process.cpuUsage()
  }
}

/** Only the inspector offers the collection that also shrinks V8's heap. A session within the process opens no port. */
async function shrinkHeap(): Promise<void> {
  const { Session } = await import('node:inspector/promises')
  const session = new Session()
  session.connect()
  try {
    await session.post('HeapProfiler.collectGarbage')
  } finally {
    // The answer arrives inside the collection's own callback, which must return before the session goes.
    await nextTurn()
    session.disconnect()
  }
}

/**
 * glibc keeps freed pages that lie between used ones until `malloc_trim` is called. Node has no way to call it, but
 * SQLite calls any function of any library that is named as an extension's entry point. Short-lived threads do not make
 * this needless: an import's SQLite work is the request thread's, and without it the idle benchmark misses by half.
 */
function trimAllocator(): void {
  const connection: { loadExtension(library: string, entryPoint: string): unknown; close(): unknown } = new Sqlite()
  try {
    connection.loadExtension('libc.so.6', 'malloc_trim')
  } catch {
    // SQLite takes "some memory was released" for a failure. A system without glibc fails too, and needs no trimming.
  } finally {
    connection.close()
  }
}
