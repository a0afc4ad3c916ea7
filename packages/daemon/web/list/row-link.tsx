import { type ComponentChildren, createContext, type JSX } from 'preact'
import { useContext, useLayoutEffect, useRef } from 'preact/hooks'

/** The link of the row that was last opened. */
export const Opened = createContext({ current: '' })

/** A row takes the focus back when its list is returned to, so that j and k carry on from it. */
export function RowLink({ href, children }: { href: string; children: ComponentChildren }): JSX.Element {
  const opened = useContext(Opened)
  const link = useRef<HTMLAnchorElement>(null)
  useLayoutEffect(() => {
    if (opened.current !== href) return
    opened.current = ''
    if (document.activeElement === document.body) link.current?.focus()
  }, [])

  function remember(): void {
    opened.current = href
  }

  return (
    <a ref={link} class="row" data-stop href={href} onClick={remember}>
      {children}
    </a>
  )
}
