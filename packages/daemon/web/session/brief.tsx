import type { JSX } from 'preact'
import { useLayoutEffect, useRef } from 'preact/hooks'
import { useQuery } from '../data/resource.ts'
import { Markdown } from '../text/markdown.tsx'
import { showBestMark } from '../text/marks.tsx'
import { CopyButton } from '../ui/copy-button.tsx'
import { Loaded } from '../ui/states.tsx'

/** Not live: gathering it reads the whole conversation. */
export function Brief({ id }: { id: string }): JSX.Element {
  const handoff = useQuery('handoff', { session: id }, { live: false })
  const card = useRef<HTMLElement>(null)
  useLayoutEffect(() => {
    if (card.current) showBestMark(card.current)
  }, [handoff.value])
  return (
    <Loaded from={handoff}>
      {({ brief }) => (
        <section ref={card} class="card" aria-label="Brief">
          <header>
            <span class="muted">The state of the work for the next agent, with secrets redacted</span>
            <CopyButton label="Copy brief" text={brief} />
          </header>
          <Markdown text={brief} />
        </section>
      )}
    </Loaded>
  )
}
