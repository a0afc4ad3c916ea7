import { setImmediate as nextTurn } from 'node:timers/promises'
import { getHeapSpaceStatistics } from 'node:v8'

/** V8 grows its young generation under load and a full collection shrinks it, so its size tells of a recent burst. */
const QUIET_YOUNG_BYTES = 8 * 1024 * 1024

/** Gives back the heap that a burst of work left behind: about 50 MB after an import, which an idle V8 holds on to. */
export async function releaseMemory(): Promise<void> {
  const young = getHeapSpaceStatistics().find(({ space_name }) => space_name === 'new_space')
  if (!young || young.space_size <= QUIET_YOUNG_BYTES || !process.features.inspector) return

  // Only the inspector offers the collection that also shrinks the heap. A session within the process opens no port.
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
