const LOOK_EVERY = 1000
const A_JUMP = 5000

/** Calls back when the time of day has moved against the timers: it was set, or the machine slept. Gives the way to stop. */
export function onClockJump(listener: () => void): () => void {
  const offset = (): number => Date.now() - performance.now()
  let known = offset()
  const timer = setInterval(() => {
    const moved = offset() - known
    known += moved
    if (Math.abs(moved) > A_JUMP) listener()
  }, LOOK_EVERY)
  return () => clearInterval(timer)
}
