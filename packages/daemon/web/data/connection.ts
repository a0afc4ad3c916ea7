import { useEffect, useState } from 'preact/hooks'
import { asFailure, get } from './api.ts'
import { afterAnswer, HEALTHY, MOST_PATIENCE_MS, SLOW_MS } from './health.ts'

const POLL_MS = 1000
/** Urgency and ages change with the clock alone. */
const CLOCK_MS = 30_000

export type Reach = 'live' | 'slow' | 'offline'

interface Connection {
  state: 'connecting' | 'signed-out' | Reach
  /** Changes whenever what is on the page may be out of date. */
  revision: string
}

export function useConnection(): Connection {
  const [connection, setConnection] = useState<Connection>({ state: 'connecting', revision: '' })
  useEffect(() => watch(setConnection), [])
  return connection
}

/** Asks one question at a time, and keeps waiting for a late answer: a daemon that hangs would only queue more. */
function watch(report: (connection: Connection) => void): () => void {
  let now: Connection = { state: 'connecting', revision: '' }
  let health = HEALTHY
  let outages = 0
  let timer: number | undefined

  function become(state: Connection['state'], revision = now.revision): void {
    if (state === now.state && revision === now.revision) return
    if (state === 'offline') outages++
    now = { state, revision }
    report(now)
  }

  async function poll(): Promise<void> {
    const asked = performance.now()
    const alarms = [
      setTimeout(() => now.state === 'live' && become('slow'), SLOW_MS),
      setTimeout(() => now.state !== 'signed-out' && become('offline'), health.patienceMs),
    ]
    try {
      const { revision } = await get('revision', {}, AbortSignal.timeout(2 * MOST_PATIENCE_MS))
      health = afterAnswer(health, performance.now() - asked)
      become(health.doubts > 0 ? 'slow' : 'live', `${revision}/${outages}/${Math.floor(Date.now() / CLOCK_MS)}`)
    } catch (error) {
      become(asFailure(error).status === 401 ? 'signed-out' : 'offline')
    }
    for (const alarm of alarms) clearTimeout(alarm)
    wait()
  }

  function wait(): void {
    timer = window.setTimeout(() => (document.hidden ? wait() : poll()), POLL_MS)
  }

  void poll()
  return () => clearTimeout(timer)
}
