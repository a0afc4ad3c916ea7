import { useState } from 'preact/hooks'

const TOPICS = ['title', 'receipt'] as const
type Topic = (typeof TOPICS)[number]

const keyOf = (topic: Topic, session: string): string => `${topic} ${session}`

/** A session's state that outlives its view, a reload and a sign-out, and ends with the browser's tab. */
export function useKept<Value>(
  topic: Topic,
  session: string,
): [kept: Value | null, keep: (value: Value | null) => void] {
  const key = keyOf(topic, session)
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

export function dropKept(session: string): void {
  for (const topic of TOPICS) sessionStorage.removeItem(keyOf(topic, session))
}
