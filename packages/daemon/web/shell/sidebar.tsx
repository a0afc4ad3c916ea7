import type { ComponentChildren, JSX } from 'preact'
import { useContext, useState } from 'preact/hooks'
import { stallWarning } from '../../src/model/stall.ts'
import { Overview, useProjectNamer } from '../data/overview.ts'
import { AgentMark } from '../ui/agent.tsx'
import { Icon } from '../ui/icon.tsx'
import { type Filter, listLink } from './route.ts'

const PROJECTS_SHOWN = 12

export function Sidebar({ filter }: { filter: Filter }): JSX.Element {
  const { threads, archived, projects, agents, stalls } = useContext(Overview)
  const nameOf = useProjectNamer()
  const [expanded, setExpanded] = useState(false)
  const warningFor = (name: string): string | undefined => stallWarning(stalls.filter(({ agent }) => agent === name))
  const used = agents.filter(({ name, threads }) => threads > 0 || warningFor(name))
  const listed = projects.filter(({ threads }) => threads > 0)
  const shown = listed.filter(({ project }, at) => expanded || at < PROJECTS_SHOWN || project === filter.project)
  const toggle = (name: 'project' | 'agent', value: string): Pick<EntryProps, 'current' | 'href'> => {
    const current = filter[name] === value
    return { current, href: listLink({ ...filter, archived: false, [name]: current ? undefined : value }) }
  }

  return (
    <nav class="sidebar" aria-label="Filters">
      <Entry
        href={listLink()}
        current={!filter.project && !filter.agent && !filter.archived}
        label="All sessions"
        count={threads}
      >
        <Icon name="list" />
      </Entry>
      {archived > 0 && (
        <Entry
          href={listLink({ archived: !filter.archived })}
          current={Boolean(filter.archived)}
          label="Archived"
          count={archived}
        >
          <Icon name="archive" />
        </Entry>
      )}
      {listed.length > 0 && <h2>Projects</h2>}
      {shown.map(({ project, threads }) => (
        <Entry key={project} {...toggle('project', project)} label={nameOf(project)} title={project} count={threads}>
          <Icon name="folder" />
        </Entry>
      ))}
      {shown.length < listed.length && (
        <button type="button" class="quiet" onClick={() => setExpanded(true)}>
          Show {listed.length - shown.length} more
        </button>
      )}
      {used.length > 0 && <h2>Agents</h2>}
      {used.map(({ name, label, threads }) => (
        <Entry key={name} {...toggle('agent', name)} label={label} warning={warningFor(name)} count={threads}>
          <AgentMark name={name} />
        </Entry>
      ))}
      <p class="shortcuts">
        <kbd>j</kbd> <kbd>k</kbd> move <kbd>↵</kbd> open <kbd>esc</kbd> back
      </p>
    </nav>
  )
}

interface EntryProps {
  href: string
  current: boolean
  label: string
  title?: string
  warning?: string
  count: number
  children: ComponentChildren
}

function Entry({ href, current, label, title, warning, count, children }: EntryProps): JSX.Element {
  return (
    <a href={href} title={warning ?? title} aria-current={current}>
      {children}
      <span class="clip">{label}</span>
      {warning && (
        <span class="stalled" role="img" aria-label={warning}>
          <Icon name="alert" />
        </span>
      )}
      <span class="count">{count.toLocaleString('en')}</span>
    </a>
  )
}
