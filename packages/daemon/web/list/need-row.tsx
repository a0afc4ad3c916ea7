import { shellCommand } from '@handshake/core/shell'
import type { JSX } from 'preact'
import { useContext } from 'preact/hooks'
import { freeAgentFor } from '../data/limits.ts'
import { Overview } from '../data/overview.ts'
import { sessionLink } from '../shell/route.ts'
import { clockTime } from '../text/clock.ts'
import { titleOf } from '../text/format.ts'
import { Agent } from '../ui/agent.tsx'
import { Command } from '../ui/command.tsx'
import { Path } from '../ui/path.tsx'
import { Project } from '../ui/project.tsx'
import { type Need, overlapWords, type Work } from './needs.ts'
import { RowLink } from './row-link.tsx'

export function NeedRow({ need: { work, kind, why }, now }: { need: Need; now: number }): JSX.Element {
  const { id, name, lane, label, urgency, statusSince, project, path, agent, overlaps, nextAction } = work
  const isAboutFiles = kind === 'to merge' || kind === 'overlapping'
  return (
    <li class="need">
      <RowLink href={sessionLink(id, isAboutFiles ? { tab: 'changes' } : { message: 'last' })}>
        <span class="row-title">
          <strong class="clip">{name ?? titleOf(work)}</strong>
          <span class="pill" data-tone={urgency}>
            {kind === 'at a limit' ? 'limit' : label}
          </span>
        </span>
        <span class="need-facts">
          <span class="why">{why}</span>
          {kind !== 'overlapping' && <time dateTime={statusSince}>since {clockTime(statusSince, now)}</time>}
          {project && <Project path={project} />}
          {path.at(-1)?.id === id ? <Path path={path} /> : <Agent name={agent} />}
        </span>
        {overlaps.map((overlap) => (
          <span key={overlap.lane} class="overlap">
            {overlapWords(overlap)}
          </span>
        ))}
      </RowLink>
      {kind === 'waiting' && lane && !work.killed && (
        <Command label="Attach command" text={shellCommand(['handshake', 'attach', lane])} />
      )}
      {kind === 'to merge' && <Command label="Merge command" text={nextAction} />}
      {kind === 'at a limit' && <CarryOn work={work} now={now} />}
    </li>
  )
}

function CarryOn({ work, now }: { work: Work; now: number }): JSX.Element | null {
  const { agents } = useContext(Overview)
  const free = freeAgentFor(work, agents, now)
  if (!free) return agents.length > 0 ? <span class="need-step muted">No other agent is free</span> : null
  return (
    <a class="need-step" href={sessionLink(work.id, { tab: 'restore', agent: free.name })}>
      Carry on in {free.label}
    </a>
  )
}
