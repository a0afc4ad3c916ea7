import { useLayoutEffect, useState } from 'preact/hooks'

const ACTED = 'acted'

/** Has the page read everything again, without waiting for its next look at the daemon. */
export function noteAction(): void {
  dispatchEvent(new Event(ACTED))
}

export function useActionCount(): number {
  const [count, setCount] = useState(0)
  useLayoutEffect(() => {
    const add = (): void => setCount((old) => old + 1)
    addEventListener(ACTED, add)
    return () => removeEventListener(ACTED, add)
  }, [])
  return count
}
