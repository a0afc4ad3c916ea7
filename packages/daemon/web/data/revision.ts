import { createContext } from 'preact'
import { useContext, useLayoutEffect, useRef } from 'preact/hooks'
import { useActionCount } from './acted.ts'

/** Changes whenever what is on the page may be out of date. */
export const Revision = createContext('')

export const Offline = createContext(false)

/**
 * Calls `refresh` after each change, but never while `busy` or before the time `notBefore`, by `performance.now()`: a
 * change that comes then waits its turn. What the user has just done waits for no time.
 */
export function useRefresh(refresh: () => void, busy: boolean, notBefore = 0): void {
  const revision = useContext(Revision)
  const actions = useActionCount()
  const seen = useRef({ revision, actions })
  useLayoutEffect(() => {
    const acted = seen.current.actions !== actions
    if (busy || (seen.current.revision === revision && !acted)) return
    const timer = setTimeout(
      () => {
        seen.current = { revision, actions }
        refresh()
      },
      acted ? 0 : notBefore - performance.now(),
    )
    return () => clearTimeout(timer)
  })
}
