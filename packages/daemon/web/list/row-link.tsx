import type { ComponentChildren, JSX } from 'preact'

export function RowLink({ href, children }: { href: string; children: ComponentChildren }): JSX.Element {
  // Safari does not focus a link that is clicked, and the way back leads to the row that had the focus.
  return (
    <a class="row" data-stop href={href} onClick={(event) => event.currentTarget.focus({ preventScroll: true })}>
      {children}
    </a>
  )
}
