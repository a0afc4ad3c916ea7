import { useState } from 'preact/hooks'

/** State that outlives its view, a reload and a sign-out, and ends with the browser's tab. */
export function useKept<Value>(key: string): [kept: Value | null, keep: (value: Value | null) => void] {
  const [kept, setKept] = useState<Value | null>(() => JSON.parse(sessionStorage.getItem(key) ?? 'null'))
  return [
    kept,
    (value) => {
      setKept(value)
      if (value === null) sessionStorage.removeItem(key)
      else sessionStorage.setItem(key, JSON.stringify(value))
    },
  ]
}
