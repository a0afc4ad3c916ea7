import type { JSX } from 'preact'
import { useLayoutEffect, useRef } from 'preact/hooks'
import { post } from '../data/api.ts'
import { useAction } from './action.ts'
import { Button } from './button.tsx'
import { Problem } from './notices.tsx'

interface Props {
  session: string
  title: string
  edit(title: string): void
  close(): void
}

export function Rename({ session, title, edit, close }: Props): JSX.Element {
  const { busy, failure, run } = useAction()
  const input = useRef<HTMLInputElement>(null)
  useLayoutEffect(() => {
    input.current?.focus()
    input.current?.select()
  }, [])

  const save = (): void => run(() => post('rename', { session, title }), { done: close })
  function onSubmit(event: Event): void {
    event.preventDefault()
    save()
  }
  function onKeyDown(event: KeyboardEvent): void {
    if (event.key !== 'Escape' || event.isComposing) return
    event.stopPropagation()
    if (!busy) close()
  }

  return (
    <form class="rename" aria-label="Rename" onSubmit={onSubmit} onKeyDown={onKeyDown}>
      <input
        ref={input}
        type="text"
        aria-label="Title"
        value={title}
        readOnly={busy}
        onInput={(event) => edit(event.currentTarget.value)}
      />
      <Button look="primary" busy={busy} press={save}>
        Save
      </Button>
      <Button unavailable={busy} press={close}>
        Cancel
      </Button>
      <Problem of={failure} />
    </form>
  )
}
