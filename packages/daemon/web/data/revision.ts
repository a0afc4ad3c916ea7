import { createContext } from 'preact'
import { useContext, useLayoutEffect, useRef } from 'preact/hooks'

/** Changes whenever what is on the page may be out of date. */
export const Revision = createContext('')

export const Offline = createContext(false)

/**
 * Calls `refresh` after each change, but never while `busy` or before the time `notBefore`, by `performance.now()`: a
 * change that comes then waits its turn.
 */
export function useRefresh(refresh: () => void, busy: boolean, notBefore = 0): void {
  const revision = useContext(Revision)
  const seen = useRef(revision)
  useLayoutEffect(() => {
    if (busy || seen.current === revision) return
    const timer = setTimeout(() => {
      seen.current = revision
      refresh()
    }, notBefore - performance.now())
    return () => clearTimeout(timer)
  })
}
