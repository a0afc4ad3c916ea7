import type { ComponentChildren, JSX } from 'preact'
import { useContext, useState } from 'preact/hooks'
import { stallWarning } from '../../src/model/stall.ts'
import { Overview, useProjectNamer } from '../data/overview.ts'
import { AgentMark } from '../ui/agent.tsx'
import { Icon } from '../ui/icon.tsx'
import { type Filter, listLink } from './route.ts'

const PROJECTS_SHOWN = 12

/** Each count is that of the list which its entry leads to. `filter` is absent in a view that none applies to. */
export function Sidebar({ filter: current }: { filter: Filter | undefined }): JSX.Element {
  const { threads, archived, archivedMatching = archived, projects, agents, stalls } = useContext(Overview)
  const nameOf = useProjectNamer()
  const [expanded, setExpanded] = useState(false)
  const filter = current ?? {}
  const warningFor = (name: string): string | undefined => stallWarning(stalls.filter(({ agent }) => agent === name))
  // The agents come first and all stay, so that choosing one moves nothing from under the pointer.
  const used = agents.filter(({ name, count }) => count > 0 || warningFor(name))
  const listed = projects.filter(({ project, threads }) => threads > 0 || project === filter.project)
  const shown = listed.filter(({ project }, at) => expanded || at < PROJECTS_SHOWN || project === filter.project)
  const toggle = (name: 'project' | 'agent', value: string, count: number): Omit<EntryProps, 'label' | 'children'> => {
    const current = filter[name] === value
    const href = listLink({ ...filter, [name]: current ? undefined : value })
    // During a search it leads to matches, which are not counted.
    return { current, href, count: filter.q ? undefined : count }
  }

  return (
    <nav class="sidebar" aria-label="Filters">
      <Entry
        href={listLink()}
        current={current !== undefined && !filter.project && !filter.agent && !filter.archived}
        label="All sessions"
        count={threads}
      >
        <Icon name="list" />
      </Entry>
      {(archived > 0 || filter.archived) && (
        <Entry
          href={listLink({ ...filter, q: undefined, archived: !filter.archived })}
          current={Boolean(filter.archived)}
          label="Archived"
          count={archivedMatching}
        >
          <Icon name="archive" />
        </Entry>
      )}
      {used.length > 0 && <h2>Agents</h2>}
      {used.map(({ name, label, threads }) => (
        <Entry key={name} {...toggle('agent', name, threads)} label={label} warning={warningFor(name)}>
          <AgentMark name={name} />
        </Entry>
      ))}
      {listed.length > 0 && <h2>Projects</h2>}
      {shown.map(({ project, threads }) => (
        <Entry key={project} {...toggle('project', project, threads)} label={nameOf(project)} title={project}>
          <Icon name="folder" />
        </Entry>
      ))}
      {shown.length < listed.length && (
        <button type="button" class="quiet" onClick={() => setExpanded(true)}>
          Show {listed.length - shown.length} more
        </button>
      )}
      <p class="shortcuts">
        <kbd>j</kbd> <kbd>k</kbd> move <kbd>↵</kbd> open <kbd>esc</kbd> back
        <br />
        <kbd>1</kbd> <kbd>2</kbd> <kbd>3</kbd> … a session's tabs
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
  count: number | undefined
  children: ComponentChildren
}

function Entry({ href, current, label, title, warning, count, children }: EntryProps): JSX.Element {
  return (
    <a href={href} title={warning ?? title} aria-current={current}>
      {children}
      <span class={count === 0 ? 'clip muted' : 'clip'}>{label}</span>
      {warning && (
        <span class="stalled" role="img" aria-label={warning}>
          <Icon name="alert" />
        </span>
      )}
      <span class="count">{count?.toLocaleString('en')}</span>
    </a>
  )
}
