import { useContext, useLayoutEffect, useRef, useState } from 'preact/hooks'
import { asFailure, type Failure, get, type Input, notAnswering, type Output, type Readable } from './api.ts'
import { Offline, useRefresh } from './revision.ts'
import { CurrentSpot } from './spot.ts'

/** A refresh waits so many times as long as the last answer took, so that the page never keeps the daemon busy. */
const REST_FACTOR = 4
const LONGEST_REST_MS = 5000
const RETRY_MS = 5000

/** The signal ends a request whose answer is no longer wanted. */
type Load<Value> = (signal: AbortSignal) => Promise<Value>

export interface Resource<Value> {
  /** Absent until the first answer. It outlives a later failure. */
  value?: Value
  failure?: Failure
  busy: boolean
  retry(): void
  /** Replaces the value with one that is fetched. The latest call wins. */
  update(load: Load<Value>): void
}

/**
 * Something fetched anew whenever `key` changes, and brought up to date by `refresh` whenever anything is saved, at most
 * once in `restMs`. What has failed is tried again, with or without `refresh`.
 */
export function useResource<Value>(
  key: string,
  load: Load<Value>,
  refresh?: (value: Value, signal: AbortSignal) => Promise<Value>,
  restMs = 0,
): Resource<Value> {
  type State = Pick<Resource<Value>, 'value' | 'failure' | 'busy'> & { key: string; restsUntil?: number }
  const [stored, setState] = useState<State>({ key, busy: true })
  const state: State = stored.key === key ? stored : { key, busy: true }
  const { value, failure, busy } = state
  const latest = useRef({ load, request: new AbortController() })
  const offline = useContext(Offline)

  function update(next: Load<Value>, quietly = false): void {
    latest.current.request.abort()
    latest.current = { load: next, request: new AbortController() }
    const { signal } = latest.current.request
    const began = performance.now()
    const settle = (outcome: Partial<State>): void => {
      const now = performance.now()
      const restsUntil = now + Math.max(restMs, Math.min(REST_FACTOR * (now - began), LONGEST_REST_MS))
      if (!signal.aborted) setState({ key, value, busy: false, restsUntil, ...outcome })
    }
    setState({ ...state, busy: true, failure: quietly ? failure : undefined })
    const answer = offline ? Promise.reject(notAnswering()) : next(signal)
    answer.then(
      (fetched) => settle({ value: fetched }),
      (error: unknown) => settle({ failure: asFailure(error) }),
    )
  }

  function catchUp(): void {
    if (refresh && value !== undefined) update((signal) => refresh(value, signal), true)
    else if (failure) update(latest.current.load, true)
  }

  useLayoutEffect(() => {
    update(load)
    return () => latest.current.request.abort()
  }, [key])
  useRefresh(catchUp, busy || offline, failure ? 0 : state.restsUntil)

  // A request that was refused stays so until something is saved. The daemon's own trouble may pass at any time.
  const mayPass = failure !== undefined && (failure.status ?? 500) >= 500 && !busy && !offline
  useLayoutEffect(() => {
    const timer = mayPass ? setTimeout(catchUp, RETRY_MS) : undefined
    return () => clearTimeout(timer)
  }, [mayPass, stored])

  const spot = useContext(CurrentSpot)
  // What the daemon has not answered is still to come.
  const awaited = value === undefined && failure?.status === undefined
  useLayoutEffect(() => (awaited ? spot.hold() : undefined), [awaited, spot])

  return { value, failure, busy, update, retry: () => update(latest.current.load) }
}

export function useQuery<Name extends Readable>(
  name: Name,
  input: Input<Name>,
  { live = true } = {},
): Resource<Output<Name>> {
  const load: Load<Output<Name>> = (signal) => get(name, input, signal)
  return useResource(JSON.stringify([name, input]), load, live ? (_, signal) => load(signal) : undefined)
}
