import type { JSX } from 'preact'
import { useQuery } from '../data/resource.ts'
import { Markdown } from '../text/markdown.tsx'
import { CopyButton } from '../ui/copy-button.tsx'
import { Loaded } from '../ui/states.tsx'

/** Not live: gathering it reads the whole conversation. */
export function Brief({ id }: { id: string }): JSX.Element {
  return (
    <Loaded from={useQuery('handoff', { session: id }, { live: false })}>
      {({ brief }) => (
        <section class="card" aria-label="Brief">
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
