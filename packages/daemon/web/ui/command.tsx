import type { JSX } from 'preact'
import { CopyButton } from './copy-button.tsx'

export function Command({ label, text }: { label: string; text: string }): JSX.Element {
  return (
    <figure class="command" aria-label={label}>
      <code>{text}</code>
      <CopyButton label="Copy command" text={text} />
    </figure>
  )
}
