import type { JSX } from 'preact'
import { deadline } from '../text/clock.ts'

/** How long an agent stays limited. */
export function LimitedUntil({ resetsAt, now }: { resetsAt: string | null; now: number }): JSX.Element {
  if (resetsAt === null) return <span>limited, with no known reset</span>
  return (
    <span>
      limited until <time dateTime={resetsAt}>{deadline(resetsAt, now)}</time>
    </span>
  )
}
