import { useLayoutEffect } from 'preact/hooks'

const TAKES_KEYS = 'input:not([type=radio], [type=checkbox]), select, textarea, [contenteditable]'

/** The page's shortcuts. Whatever has `data-stop` is a stop for j and k, and a link's `aria-keyshortcuts` follows it. */
export function useKeys(goBack: () => void): void {
  useLayoutEffect(() => {
    const actions: Record<string, () => void> = {
      '/': () => document.querySelector<HTMLInputElement>('input[type=search]')?.focus(),
      j: () => moveFocus(1),
      k: () => moveFocus(-1),
      Escape: goBack,
    }
    function onKey(event: KeyboardEvent): void {
      const { key, target } = event
      if (event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return
      if (!(target instanceof Element) || target.matches(TAKES_KEYS) || document.querySelector('dialog[open]')) return
      // What comes before a linked message is only what was loaded with it.
      const leavesLinked = key === 'Tab' && event.shiftKey && target.matches('article[aria-current=true]')
      const action = leavesLinked ? skipToContent : (actions[key] ?? linkAction(key))
      if (!action) return
      event.preventDefault()
      action()
    }
    addEventListener('keydown', onKey)
    return () => removeEventListener('keydown', onKey)
  }, [goBack])
}

function linkAction(key: string): (() => void) | undefined {
  const link = document.querySelector<HTMLElement>(`a[aria-keyshortcuts="${CSS.escape(key)}"]`)
  if (!link) return undefined
  return () => {
    link.focus({ preventScroll: true })
    link.click()
  }
}

/** Focuses a session's current tab, or else the first control of the view. */
export function skipToContent(): void {
  const tab = document.querySelector<HTMLElement>('.tabs [aria-current=page]')
  const controls = document.querySelectorAll<HTMLElement>('main :is(a, button, select, input)')
  // A tab is in a sticky bar, which a browser would scroll to as if it were not.
  const first = tab ?? [...controls].find((control) => control.offsetParent)
  first?.focus({ preventScroll: tab !== null })
}

export function moveFocus(step: 1 | -1): void {
  const stops = [...document.querySelectorAll<HTMLElement>('[data-stop]')]
  const focused = document.activeElement?.closest<HTMLElement>('[data-stop]')
  const next = focused
    ? stops[stops.indexOf(focused) + step]
    : stops.find((stop) => stop.getBoundingClientRect().top > 0)
  next?.focus({ preventScroll: true })
  next?.scrollIntoView({ block: 'nearest' })
}
