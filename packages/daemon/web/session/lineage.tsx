import { count } from '@handshake/core/count'
import type { JSX } from 'preact'
import type { SessionView } from '../../src/history/sessions/view.ts'
import { useAgentLabel } from '../data/overview.ts'
import { useQuery } from '../data/resource.ts'
import { sessionLink } from '../shell/route.ts'
import { titleOf } from '../text/format.ts'
import { Agent } from '../ui/agent.tsx'
import { Icon } from '../ui/icon.tsx'
import { Failed } from '../ui/states.tsx'
import { Time } from '../ui/time.tsx'

/** The sessions that this one was restored from and into. Several copies of one session branch off it, one under another. */
export function Lineage({ id }: { id: string }): JSX.Element | null {
  const { value: family = [], failure, retry } = useQuery('lineage', { session: id, siblings: true })
  if (failure?.status !== undefined) return <Failed failure={failure} retry={retry} />
  const [first, ...copies] = family
  if (!first || copies.length === 0) return null
  return (
    <nav class="lineage" aria-label="Path across agents">
      <Line from={first} copies={Map.groupBy(copies, ({ restoredFrom }) => restoredFrom)} current={id} />
    </nav>
  )
}

interface LineProps {
  from: SessionView
  /** By their origin. */
  copies: Map<string | null, SessionView[]>
  current: string
}

/** A session and the single copies that follow it, up to where there are several. */
function Line({ from, copies, current }: LineProps): JSX.Element {
  const steps = [from]
  let next: SessionView[] = []
  for (const step of steps) {
    next = copies.get(step.id) ?? []
    if (next.length === 1) steps.push(...next)
  }
  const origin = useAgentLabel((steps.at(-1) ?? from).agent)
  return (
    <ol>
      {steps.map((step, at) => (
        <li key={step.id}>
          {at > 0 && <Icon name="chevron" />}
          <div>
            <a href={sessionLink(step.id)} title={titleOf(step)} aria-current={step.id === current}>
              <Agent name={step.agent} />
              <small>
                {count(step.messageCount, 'message')} · <Time at={step.updatedAt} />
              </small>
            </a>
            {step === steps.at(-1) && next.length > 1 && (
              <ul aria-label={`Copies of the ${origin} session`}>
                {next.map((copy) => (
                  <li key={copy.id}>
                    <Line from={copy} copies={copies} current={current} />
                  </li>
                ))}
              </ul>
            )}
          </div>
        </li>
      ))}
    </ol>
  )
}
