import { createContext } from 'preact'
import { useContext, useEffect, useRef, useState } from 'preact/hooks'
import { asFailure, get } from './api.ts'

const POLL_MS = 1000
/** Urgency and ages change with the clock alone. */
const CLOCK_MS = 30_000

export interface Connection {
  state: 'connecting' | 'live' | 'offline' | 'signed-out'
  /** Changes whenever what is on the page may be out of date. */
  revision: string
}

export const Revision = createContext('')

export function useConnection(): Connection {
  const [connection, setConnection] = useState<Connection>({ state: 'connecting', revision: '' })
  useEffect(() => {
    let timer: number | undefined
    async function poll(): Promise<void> {
      const { state, revision } = await probe()
      setConnection((old) => {
        const next = { state, revision: revision ?? old.revision }
        return next.state === old.state && next.revision === old.revision ? old : next
      })
      wait()
    }
    function wait(): void {
      timer = window.setTimeout(() => (document.hidden ? wait() : poll()), POLL_MS)
    }
    void poll()
    return () => clearTimeout(timer)
  }, [])
  return connection
}

async function probe(): Promise<{ state: Connection['state']; revision?: string }> {
  try {
    const { revision } = await get('revision', {})
    return { state: 'live', revision: `${revision}/${Math.floor(Date.now() / CLOCK_MS)}` }
  } catch (error) {
    return { state: asFailure(error).status === 401 ? 'signed-out' : 'offline' }
  }
}

/** Calls `refresh` after each change, but never while `busy`: a change that comes then waits its turn. */
export function useRefresh(refresh: () => void, busy: boolean): void {
  const revision = useContext(Revision)
  const seen = useRef(revision)
  useEffect(() => {
    if (busy || seen.current === revision) return
    seen.current = revision
    refresh()
  })
}
