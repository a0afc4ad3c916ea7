import { type ComponentChildren, createContext, type JSX } from 'preact'
import { useContext, useId, useLayoutEffect, useRef, useState } from 'preact/hooks'
import { Button } from './button.tsx'

const Show = createContext<(dialog: JSX.Element | null) => void>(() => {})

/** Holds the open dialog apart from its opener, which the dialog's own action may take off the page. */
export function Dialogs({ children }: { children: ComponentChildren }): JSX.Element {
  const [dialog, show] = useState<JSX.Element | null>(null)
  return (
    <Show.Provider value={show}>
      {children}
      {dialog}
    </Show.Provider>
  )
}

export function useDialog(): (dialog: JSX.Element) => void {
  return useContext(Show)
}

interface Props {
  title: string
  /** It stays open until the outcome is known. */
  busy: boolean
  /** The label of the button that closes it. That one has the focus at first, and whenever the title changes. */
  dismiss?: string
  buttons: ComponentChildren
  children: ComponentChildren
}

export function Dialog({ title, busy, dismiss = 'Cancel', buttons, children }: Props): JSX.Element {
  const show = useContext(Show)
  const heading = useId()
  const dialog = useRef<HTMLDialogElement>(null)
  const safe = useRef<HTMLButtonElement>(null)
  useLayoutEffect(() => {
    if (!dialog.current?.open) dialog.current?.showModal()
    safe.current?.focus()
  }, [title])

  return (
    <dialog
      ref={dialog}
      aria-labelledby={heading}
      onCancel={(event) => busy && event.preventDefault()}
      // A second Escape cannot be prevented.
      onClose={() => (busy ? dialog.current?.showModal() : show(null))}
    >
      <h2 id={heading} aria-live="polite">
        {title}
      </h2>
      <div class="dialog-body">{children}</div>
      <footer>
        <Button ref={safe} unavailable={busy} press={() => dialog.current?.close()}>
          {dismiss}
        </Button>
        {buttons}
      </footer>
    </dialog>
  )
}
