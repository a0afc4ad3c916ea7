import type { ComponentChildren, JSX } from 'preact'
import { useState } from 'preact/hooks'
import { Icon } from './icon.tsx'

interface Props {
  summary: ComponentChildren
  startOpen?: boolean
  children: ComponentChildren
}

/** Its content is neither rendered nor fetched until it is opened. */
export function Fold({ summary, startOpen = false, children }: Props): JSX.Element {
  const [open, setOpen] = useState(startOpen)
  return (
    <details class="fold" open={open} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary data-stop>
        <Icon name="chevron" />
        {summary}
      </summary>
      {open && <div class="fold-body">{children}</div>}
    </details>
  )
}
