import { setTimeout as delay } from 'node:timers/promises'
import { redraw } from '../terminal/progress.ts'

const SECOND = 1000

function clock(milliseconds: number): string {
  const seconds = Math.ceil(milliseconds / SECOND)
  const twoDigits = (amount: number): string => String(Math.floor(amount) % 60).padStart(2, '0')
  return `${Math.floor(seconds / 3600)}:${twoDigits(seconds / 60)}:${twoDigits(seconds)}`
}

/** Waits by the clock, since timers stop while a laptop sleeps. */
export async function countDown(until: number): Promise<void> {
  for (let left = until - Date.now(); left > 0; left = until - Date.now()) {
    redraw(`Carrying on in ${clock(left)}. Ctrl-C stops waiting.`)
    await delay(left % SECOND || SECOND)
  }
  redraw('')
}
