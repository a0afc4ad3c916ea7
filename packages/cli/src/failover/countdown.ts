import { setTimeout as delay } from 'node:timers/promises'
import { CLEAR_LINE } from '../terminal/progress.ts'

const SECOND = 1000

function clock(milliseconds: number): string {
  const seconds = Math.ceil(milliseconds / SECOND)
  const twoDigits = (amount: number): string => String(Math.floor(amount) % 60).padStart(2, '0')
  return `${Math.floor(seconds / 3600)}:${twoDigits(seconds / 60)}:${twoDigits(seconds)}`
}

/** Waits until a time, and tells whether Ctrl-C let it. It goes by the clock, since timers stop while a laptop sleeps. */
export async function countDown(until: number): Promise<boolean> {
  const draw = (text: string): unknown => process.stderr.isTTY && process.stderr.write(CLEAR_LINE + text)
  const interruption = new AbortController()
  const { signal } = interruption
  const interrupt = (): void => interruption.abort()
  process.on('SIGINT', interrupt)
  for (let left = until - Date.now(); left > 0 && !signal.aborted; left = until - Date.now()) {
    draw(`Carrying on in ${clock(left)}. Ctrl-C stops waiting.`)
    await delay(left % SECOND || SECOND, undefined, { signal }).catch(() => {})
  }
  process.off('SIGINT', interrupt)
  draw('')
  return !signal.aborted
}
