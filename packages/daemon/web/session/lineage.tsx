import type { JSX } from 'preact'
import { useQuery } from '../data/resource.ts'
import { sessionLink } from '../shell/route.ts'
import { counted, titleOf } from '../text/format.ts'
import { Agent } from '../ui/agent.tsx'
import { Icon } from '../ui/icon.tsx'
import { Failed } from '../ui/states.tsx'
import { Time } from '../ui/time.tsx'

/** The sessions that this one was restored from and into. An arrow joins a session only to its own origin. */
export function Lineage({ id }: { id: string }): JSX.Element | null {
  const { value: path = [], failure, retry } = useQuery('lineage', { session: id })
  if (failure?.status !== undefined) return <Failed failure={failure} retry={retry} />
  if (path.length < 2) return null
  return (
    <nav class="lineage" aria-label="Path across agents">
      <ol>
        {path.map((step, at) => (
          <li key={step.id}>
            {at > 0 && <Icon name={step.restoredFrom === path[at - 1]?.id ? 'chevron' : 'branch'} />}
            <a href={sessionLink(step.id)} title={titleOf(step)} aria-current={step.id === id}>
              <Agent name={step.agent} />
              <small>
                {counted(step.messageCount, 'message')} · <Time at={step.updatedAt} />
              </small>
            </a>
          </li>
        ))}
      </ol>
    </nav>
  )
}
