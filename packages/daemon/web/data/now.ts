import { useEffect, useState } from 'preact/hooks'

const TICK_MS = 30_000

/** The present. The component is drawn again as the clock moves, and as soon as one of the `deadlines` has passed. */
export function useNow(deadlines: readonly (string | null)[] = []): number {
  const [ticks, setTicks] = useState(0)
  const now = Date.now()
  const next = Math.min(...deadlines.map((time) => Date.parse(time ?? '')).filter((time) => time > now))
  useEffect(() => {
    const timer = setTimeout(() => setTicks(ticks + 1), Math.min(TICK_MS, next - Date.now()))
    return () => clearTimeout(timer)
  }, [ticks, next])
  return now
}
