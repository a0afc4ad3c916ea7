import type { ComponentChildren, JSX } from 'preact'
import { useState } from 'preact/hooks'

const AT_FIRST = 40

interface Props<Item> {
  label: string
  items: readonly Item[]
  children(item: Item): ComponentChildren
}

/** A list that may be very long, or nothing if it is empty. */
export function FirstOf<Item>({ label, items, children }: Props<Item>): JSX.Element | null {
  const [shown, setShown] = useState(AT_FIRST)
  if (items.length === 0) return null
  return (
    <ul class="items" aria-label={label}>
      {items.slice(0, shown).map((item, at) => (
        <li key={at}>{children(item)}</li>
      ))}
      {shown < items.length && (
        <li>
          <button type="button" class="more" onClick={() => setShown(shown * 5)}>
            Show more ({(items.length - shown).toLocaleString('en')} left)
          </button>
        </li>
      )}
    </ul>
  )
}
