import { useLayoutEffect, useRef, useState } from 'preact/hooks'
import { asFailure, type Failure, get, type Input, type Output, type Readable } from './api.ts'
import { useRefresh } from './revision.ts'

export interface Resource<Value> {
  /** Absent until the first answer. It outlives a later failure. */
  value?: Value
  failure?: Failure
  busy: boolean
  retry(): void
  /** Replaces the value with one that is fetched. The latest call wins. */
  update(load: () => Promise<Value>): void
}

/** Something fetched anew whenever `key` changes, and brought up to date by `refresh` whenever anything is saved. */
export function useResource<Value>(
  key: string,
  load: () => Promise<Value>,
  refresh?: (value: Value) => Promise<Value>,
): Resource<Value> {
  type State = Pick<Resource<Value>, 'value' | 'failure' | 'busy'> & { key: string }
  const [stored, setState] = useState<State>({ key, busy: true })
  const state: State = stored.key === key ? stored : { key, busy: true }
  const latest = useRef({ load })

  function update(next: () => Promise<Value>, quietly = false): void {
    const attempt = { load: next }
    latest.current = attempt
    const settle = (outcome: Partial<State>): void => {
      if (latest.current === attempt) setState({ key, value: state.value, busy: false, ...outcome })
    }
    setState({ ...state, busy: true, failure: quietly ? state.failure : undefined })
    next().then(
      (value) => settle({ value }),
      (error: unknown) => settle({ failure: asFailure(error) }),
    )
  }

  useLayoutEffect(() => update(load), [key])
  useRefresh(() => {
    const { value } = state
    if (refresh) update(value === undefined ? load : () => refresh(value), true)
  }, state.busy)

  return { ...state, update, retry: () => update(latest.current.load) }
}

export function useQuery<Name extends Readable>(
  name: Name,
  input: Input<Name>,
  { live = true } = {},
): Resource<Output<Name>> {
  const load = (): Promise<Output<Name>> => get(name, input)
  return useResource(JSON.stringify([name, input]), load, live ? load : undefined)
}
