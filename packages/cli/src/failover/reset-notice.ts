import { setInterval } from 'node:timers/promises'
import type { Member } from './rota.ts'

/** By the clock, since one long timer would stop while a laptop sleeps. */
const CHECK_EVERY = 1000

/** Calls back if an agent's limit resets before some work has ended. */
export async function onReset({ readyAt }: Member, work: Promise<unknown>, tell: () => unknown): Promise<void> {
  let working = true
  void Promise.allSettled([work]).then(() => (working = false))
  for await (const _ of setInterval(CHECK_EVERY, undefined, { ref: false })) {
    if (!working) return
    if (readyAt <= Date.now()) return void tell()
  }
}
