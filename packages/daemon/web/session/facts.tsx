import type { JSX } from 'preact'
import type { SessionView } from '../../src/history/sessions/view.ts'
import { listLink } from '../shell/route.ts'
import { baseName, counted } from '../text/format.ts'
import { Agent } from '../ui/agent.tsx'
import { Icon } from '../ui/icon.tsx'
import { Time } from '../ui/time.tsx'

export function Facts({ session }: { session: SessionView }): JSX.Element {
  const { status, statusReason, agent, model, project, branch, messageCount, updatedAt } = session
  return (
    <p class="facts">
      <span class="pill" data-tone={status}>
        {statusReason ? `${status}: ${statusReason}` : status}
      </span>
      <Agent name={agent} />
      {model && <span>{model}</span>}
      {project && (
        <a href={listLink({ project })} title={project}>
          <Icon name="folder" />
          {baseName(project)}
        </a>
      )}
      {branch && (
        <span>
          <Icon name="branch" />
          {branch}
        </span>
      )}
      <span>{counted(messageCount, 'message')}</span>
      <Time at={updatedAt} />
    </p>
  )
}
