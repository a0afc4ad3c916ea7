import { count } from '@handshake/core/count'
import type { JSX } from 'preact'
import type { SessionView } from '../../src/history/sessions/view.ts'
import { sessionLink } from '../shell/route.ts'
import { titleOf } from '../text/format.ts'
import { Icon } from '../ui/icon.tsx'

export function Subagent({ session }: { session: SessionView }): JSX.Element {
  return (
    <a class="subagent" data-stop href={sessionLink(session.id)}>
      <Icon name="branch" />
      <strong>Subagent</strong>
      <span class="clip">{titleOf(session)}</span>
      <span class="count">{count(session.messageCount, 'message')}</span>
      <Icon name="chevron" />
    </a>
  )
}
