import { setFlagsFromString } from 'node:v8'

/** V8 lets a busy heap grow to four times what is in use, and may take work that waits in a queue for long-lived. */
const tight = (percent: number): string => `--heap-growing-percent=${percent} --no-allocation-site-pretenuring`
const USUAL = '--heap-growing-percent=0 --allocation-site-pretenuring'
const LASTS = 2000

/** Gives a way to have every thread's garbage collected sooner. It lasts a moment, since V8 refuses code caches meanwhile. */
export function tightHeap(growthPercent = 50): () => void {
  let ending: NodeJS.Timeout | undefined
  function loosen(): void {
    setFlagsFromString(USUAL)
    ending = undefined
  }
  return () => {
    if (!ending) setFlagsFromString(tight(growthPercent))
    ending = ending?.refresh() ?? setTimeout(loosen, LASTS).unref()
  }
}
