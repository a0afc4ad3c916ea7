import { useState } from 'preact/hooks'

/** Text that is being typed, or null. It outlives a reload and a sign-out, and ends with the browser's tab. */
export function useDraft(name: string): [draft: string | null, setDraft: (text: string | null) => void] {
  const key = `draft ${name}`
  const [draft, setDraft] = useState(() => sessionStorage.getItem(key))
  return [
    draft,
    (text) => {
      setDraft(text)
      if (text === null) sessionStorage.removeItem(key)
      else sessionStorage.setItem(key, text)
    },
  ]
}
