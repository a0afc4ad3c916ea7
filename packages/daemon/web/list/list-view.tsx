import type { JSX } from 'preact'
import { useContext } from 'preact/hooks'
import { Overview, useAgentLabel, useProjectNamer } from '../data/overview.ts'
import { type Filter, listLink } from '../shell/route.ts'
import { useTitle } from '../ui/title.ts'
import { Attention } from './attention.tsx'
import { Hits } from './hits.tsx'
import { Sessions } from './sessions.tsx'

export function ListView({ filter }: { filter: Filter }): JSX.Element {
  const { project, agent, archived, q } = filter
  const nameOf = useProjectNamer()
  const agentLabel = useAgentLabel(agent ?? '')
  const scope = [archived && !q && 'Archived', project && nameOf(project), agentLabel].filter(Boolean).join(' · ')
  const title = q ? `Results for “${q}”` : scope || 'All sessions'
  useTitle(title)
  return (
    <div class="page">
      <header class="page-head">
        <h1>{title}</h1>
        {q && scope ? (
          <p class="facts">
            In {scope} <a href={listLink({ q })}>Search everywhere</a>
          </p>
        ) : (
          project && <p class="facts">{project}</p>
        )}
        <NarrowFilters filter={filter} />
      </header>
      {q ? (
        <Hits query={q} project={project} agent={agent} />
      ) : (
        <>
          {!archived && <Attention project={project} agent={agent} />}
          <Sessions project={project} agent={agent} archived={archived} />
        </>
      )}
    </div>
  )
}

/** Stands in for the sidebar where there is no room for it. */
function NarrowFilters({ filter }: { filter: Filter }): JSX.Element {
  const nameOf = useProjectNamer()
  const { projects, agents, archived } = useContext(Overview)
  const choose = (change: Filter): void => location.assign(listLink({ ...filter, ...change }))
  return (
    <div class="narrow-filters">
      <select
        aria-label="Project"
        value={filter.project ?? ''}
        onChange={(event) => choose({ project: event.currentTarget.value })}
      >
        <option value="">All projects</option>
        {projects.map(({ project }) => (
          <option key={project} value={project}>
            {nameOf(project)}
          </option>
        ))}
      </select>
      <select
        aria-label="Agent"
        value={filter.agent ?? ''}
        onChange={(event) => choose({ agent: event.currentTarget.value })}
      >
        <option value="">All agents</option>
        {agents
          .filter(({ count }) => count > 0)
          .map(({ name, label }) => (
            <option key={name} value={name}>
              {label}
            </option>
          ))}
      </select>
      {!filter.q && (archived > 0 || filter.archived) && (
        <label>
          <input type="checkbox" checked={filter.archived} onChange={() => choose({ archived: !filter.archived })} />
          Archived
        </label>
      )}
    </div>
  )
}
