import type { ComponentChildren, JSX } from 'preact'
import { useContext, useState } from 'preact/hooks'
import { stallWarning } from '../../src/model/stall.ts'
import { Overview } from '../data/overview.ts'
import { baseName } from '../text/format.ts'
import { AgentMark } from '../ui/agent.tsx'
import { Icon } from '../ui/icon.tsx'
import { type Filter, listLink } from './route.ts'

const PROJECTS_SHOWN = 12

export function Sidebar({ filter }: { filter: Filter }): JSX.Element {
  const { projects, agents, stalls } = useContext(Overview)
  const [expanded, setExpanded] = useState(false)
  const warningFor = (name: string): string | undefined => stallWarning(stalls.filter(({ agent }) => agent === name))
  const used = agents.filter(({ name, count }) => count > 0 || warningFor(name))
  const total = used.reduce((sum, { count }) => sum + count, 0)
  const shown = projects.filter(({ project }, at) => expanded || at < PROJECTS_SHOWN || project === filter.project)
  const toggle = (name: 'project' | 'agent', value: string): Pick<EntryProps, 'current' | 'href'> => {
    const current = filter[name] === value
    return { current, href: listLink({ ...filter, [name]: current ? undefined : value }) }
  }

  return (
    <nav class="sidebar" aria-label="Filters">
      <Entry href={listLink()} current={!filter.project && !filter.agent} label="All sessions" count={total}>
        <Icon name="list" />
      </Entry>
      {projects.length > 0 && <h2>Projects</h2>}
      {shown.map(({ project, count }) => (
        <Entry key={project} {...toggle('project', project)} label={baseName(project)} title={project} count={count}>
          <Icon name="folder" />
        </Entry>
      ))}
      {shown.length < projects.length && (
        <button type="button" class="quiet" onClick={() => setExpanded(true)}>
          Show {projects.length - shown.length} more
        </button>
      )}
      {used.length > 0 && <h2>Agents</h2>}
      {used.map(({ name, label, count }) => (
        <Entry key={name} {...toggle('agent', name)} label={label} warning={warningFor(name)} count={count}>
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
