import type { JSX } from 'preact'
import { useEffect, useRef } from 'preact/hooks'
import type { Resource } from '../data/resource.ts'

interface Props {
  label: string
  of: Pick<Resource<unknown>, 'busy' | 'failure'>
  load(): void
}

/** The end of what is loaded. It loads more when it is scrolled near, or pressed. */
export function More({ label, of: { busy, failure }, load }: Props): JSX.Element {
  const button = useRef<HTMLButtonElement>(null)
  useEffect(() => {
    if (busy || failure || !button.current) return
    const observer = new IntersectionObserver((entries) => entries.at(-1)?.isIntersecting && load(), {
      rootMargin: '400px',
    })
    observer.observe(button.current)
    return () => observer.disconnect()
  }, [busy, failure, load])
  return (
    <button ref={button} type="button" class="more" aria-busy={busy} onClick={load}>
      {label}
    </button>
  )
}
