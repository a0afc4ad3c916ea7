import type { JSX } from 'preact'
import { useContext, useState } from 'preact/hooks'
import { isLimited } from '../data/limits.ts'
import { useNow } from '../data/now.ts'
import { Overview } from '../data/overview.ts'
import { useQuery } from '../data/resource.ts'
import { CurrentSpot } from '../data/spot.ts'
import type { Filter } from '../shell/route.ts'
import { Agent } from '../ui/agent.tsx'
import { Icon } from '../ui/icon.tsx'
import { LimitedUntil } from '../ui/limit.tsx'
import { Failed } from '../ui/states.tsx'
import { NeedRow } from './need-row.tsx'
import { foremost, needsOf, tally } from './needs.ts'

const SHOWN = 5
const LIST = 'attention'

export function Attention({ project, agent }: Filter): JSX.Element | null {
  const { value: live, failure, retry } = useQuery('status', {})
  const { agents, threads } = useContext(Overview)
  const now = useNow([...agents, ...(live ?? [])].map(({ resetsAt }) => resetsAt))
  const { lengths } = useContext(CurrentSpot)
  const [, redraw] = useState(0)
  const expanded = lengths.has(LIST)
  if (failure?.status !== undefined) return <Failed failure={failure} retry={retry} />
  if (!live) return <p class="all-quiet" />

  const needs = needsOf(live, now).filter(
    ({ work }) => (!project || work.project === project) && (!agent || work.agent === agent),
  )
  const limited = agents.filter((each) => isLimited(each, now) && (!agent || each.name === agent))
  if (needs.length + limited.length === 0) {
    return threads === 0 ? null : (
      <p class="all-quiet">
        <Icon name="check" />
        {project || agent ? 'Nothing here needs you.' : 'Nothing needs you.'}
      </p>
    )
  }

  function toggle(): void {
    // The spot keeps it, so that the way back from a row finds that row.
    if (!lengths.delete(LIST)) lengths.set(LIST, needs.length)
    redraw((times) => times + 1)
  }

  return (
    <section class="attention" aria-label="Needs attention">
      <h2 class="section-title">
        Needs attention <span class="count">{tally(needs)}</span>
      </h2>
      {limited.length > 0 && (
        <ul class="limits" aria-label="Limited agents">
          {limited.map(({ name, resetsAt }) => (
            <li key={name}>
              <Agent name={name} /> <LimitedUntil resetsAt={resetsAt} now={now} />
            </li>
          ))}
        </ul>
      )}
      {needs.length > 0 && (
        <ul class="rows">
          {(expanded ? needs : foremost(needs, SHOWN)).map((need) => (
            <NeedRow key={need.work.id} need={need} now={now} />
          ))}
        </ul>
      )}
      {needs.length > SHOWN && (
        <button type="button" class="quiet" aria-expanded={expanded} onClick={toggle}>
          {expanded ? 'Show fewer' : `Show all ${needs.length}`}
        </button>
      )}
    </section>
  )
}
