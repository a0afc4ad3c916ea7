import type { JSX } from 'preact'
import type { Urgency } from '../../src/model/urgency.ts'
import { useQuery } from '../data/resource.ts'
import { type Filter, sessionLink } from '../shell/route.ts'
import { titleOf } from '../text/format.ts'
import { Agent } from '../ui/agent.tsx'
import { Path } from '../ui/path.tsx'
import { Project } from '../ui/project.tsx'
import { Failed } from '../ui/states.tsx'
import { RowLink } from './row-link.tsx'

const PRESSING: Urgency[] = ['error', 'blocked', 'waiting', 'review']

export function Attention({ project, agent }: Filter): JSX.Element | null {
  const { value = [], failure, retry } = useQuery('status', {})
  if (failure?.status !== undefined) return <Failed failure={failure} retry={retry} />
  const pressing = value.filter(
    (each) =>
      PRESSING.includes(each.urgency) && (!project || each.project === project) && (!agent || each.agent === agent),
  )
  if (pressing.length === 0) return null
  return (
    <section aria-label="Needs attention">
      <h2 class="section-title">
        Needs attention <span class="count">{pressing.length}</span>
      </h2>
      <ul class="rows">
        {pressing.map((session) => (
          <li key={session.id}>
            <RowLink href={sessionLink(session.id, { message: 'last' })}>
              <span class="row-title">
                <strong class="clip">{session.name ?? titleOf(session)}</strong>
                <span class="clip muted">{session.statusReason}</span>
              </span>
              <span class="row-facts">
                <Project path={session.project} />
                {session.path.at(-1)?.id === session.id ? <Path path={session.path} /> : <Agent name={session.agent} />}
                <span class="pill" data-tone={session.urgency}>
                  {session.label}
                </span>
              </span>
            </RowLink>
          </li>
        ))}
      </ul>
    </section>
  )
}
