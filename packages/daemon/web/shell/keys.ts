import { useLayoutEffect } from 'preact/hooks'

/** The page's shortcuts. Whatever has `data-stop` is a stop for j and k. */
export function useKeys(goBack: () => void): void {
  useLayoutEffect(() => {
    const actions: Record<string, () => void> = {
      '/': () => document.querySelector<HTMLInputElement>('input[type=search]')?.focus(),
      j: () => moveFocus(1),
      k: () => moveFocus(-1),
      Escape: goBack,
    }
    function onKey(event: KeyboardEvent): void {
      const typing = event.target instanceof Element && event.target.matches('input:not([type=radio]), select')
      const action = actions[event.key]
      if (!action || typing || event.ctrlKey || event.metaKey || event.altKey) return
      event.preventDefault()
      action()
    }
    addEventListener('keydown', onKey)
    return () => removeEventListener('keydown', onKey)
  }, [goBack])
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
