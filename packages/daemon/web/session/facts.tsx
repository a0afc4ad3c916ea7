import { count } from '@handshake/core/count'
import type { JSX } from 'preact'
import type { SessionView, ThreadView } from '../../src/history/sessions/view.ts'
import { useAgentLabel } from '../data/overview.ts'
import { listLink, sessionLink } from '../shell/route.ts'
import { Agent } from '../ui/agent.tsx'
import { Icon } from '../ui/icon.tsx'
import { Project } from '../ui/project.tsx'
import { Time } from '../ui/time.tsx'

export function Facts({ session, thread }: { session: SessionView; thread: ThreadView }): JSX.Element {
  const { status, statusReason, agent, model, project, branch, messageCount, updatedAt } = session
  const latestAgent = useAgentLabel(thread.agent)
  const isOnPath = thread.path.some(({ id }) => id === session.id)
  return (
    <p class="facts">
      {thread.id === session.id ? (
        <span class="pill" data-tone={status}>
          {statusReason ? `${status}: ${statusReason}` : status}
        </span>
      ) : (
        <a class="pill" href={sessionLink(thread.id, { message: 'last' })}>
          {isOnPath ? 'carried on' : 'the latest copy is'} in {latestAgent}
        </a>
      )}
      {thread.pinned && <span class="pill">pinned</span>}
      {thread.archived && <span class="pill">archived</span>}
      <Agent name={agent} />
      {model && <span>{model}</span>}
      {project && (
        <a href={listLink({ project })} title={project}>
          <Icon name="folder" />
          <Project path={project} />
        </a>
      )}
      {branch && (
        <span>
          <Icon name="branch" />
          {branch}
        </span>
      )}
      <span>{count(messageCount, 'message')}</span>
      <Time at={updatedAt} />
    </p>
  )
}
