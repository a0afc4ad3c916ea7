import type { ComponentChildren, JSX, Ref } from 'preact'
import { Icon, type IconName } from '../ui/icon.tsx'

interface Props {
  look?: 'primary' | 'danger' | 'quiet' | 'link'
  icon?: IconName
  busy?: boolean
  /** Unlike a disabled button, it keeps the focus. */
  unavailable?: boolean
  ref?: Ref<HTMLButtonElement>
  press(): void
  children: ComponentChildren
}

/** A double click or a held key presses it once, and never the button that has taken its place meanwhile. */
export function Button({ look, icon, busy = false, unavailable = false, ref, press, children }: Props): JSX.Element {
  return (
    <button
      ref={ref}
      type="button"
      class={look}
      aria-busy={busy}
      aria-disabled={busy || unavailable}
      onMouseDown={(event) => event.detail > 1 && event.preventDefault()}
      onClick={({ detail }) => detail <= 1 && !busy && !unavailable && press()}
      onKeyDown={(event) => event.repeat && event.key === 'Enter' && event.preventDefault()}
    >
      {icon && <Icon name={icon} />}
      {children}
    </button>
  )
}
