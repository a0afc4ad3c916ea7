import type { JSX } from 'preact'
import { useLayoutEffect, useState } from 'preact/hooks'
import { Icon } from '../ui/icon.tsx'

/** Switches between light and dark. Switching to the system's own theme follows the system again. */
export function ThemeButton(): JSX.Element {
  const [chosen, setChosen] = useState(() => localStorage.getItem('theme'))
  useLayoutEffect(() => {
    document.documentElement.dataset.theme = chosen ?? 'system'
    if (chosen) localStorage.setItem('theme', chosen)
    else localStorage.removeItem('theme')
  }, [chosen])

  function toggle(): void {
    const system = matchMedia('(prefers-color-scheme: dark)').matches ? 'dark' : 'light'
    const next = (chosen ?? system) === 'dark' ? 'light' : 'dark'
    setChosen(next === system ? null : next)
  }

  return (
    <button type="button" class="quiet" aria-label="Switch theme" title="Switch theme" onClick={toggle}>
      <Icon name="contrast" />
    </button>
  )
}
