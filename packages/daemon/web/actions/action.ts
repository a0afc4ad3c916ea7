import { useRef, useState } from 'preact/hooks'
import { noteAction } from '../data/acted.ts'
import { asFailure, type Failure } from '../data/api.ts'

interface Progress<Result> {
  busy: boolean
  failure?: Failure
  /** Of the latest attempt that succeeded. */
  result?: Result
}

export interface Action<Result> extends Progress<Result> {
  /** Does nothing while an earlier run is under way. */
  run(work: () => Promise<Result>, after?: { done?(result: Result): void; failed?(): void }): void
}

/** Something that the user has the daemon do. The page is refreshed afterwards, since even a failure may have changed things. */
export function useAction<Result>(): Action<Result> {
  const [progress, setProgress] = useState<Progress<Result>>({ busy: false })
  // State would tell of the first press only after the next render.
  const running = useRef(false)

  function settle(outcome: Partial<Progress<Result>>): void {
    running.current = false
    setProgress(({ result }) => ({ busy: false, result, ...outcome }))
    noteAction()
  }

  return {
    ...progress,
    run(work, { done, failed } = {}) {
      if (running.current) return
      running.current = true
      setProgress(({ result }) => ({ busy: true, result }))
      work().then(
        (result) => {
          settle({ result })
          done?.(result)
        },
        (error: unknown) => {
          settle({ failure: asFailure(error) })
          failed?.()
        },
      )
    },
  }
}
