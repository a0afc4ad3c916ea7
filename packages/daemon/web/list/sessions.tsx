import type { JSX } from 'preact'
import type { SessionView } from '../../src/history/sessions/view.ts'
import { get } from '../data/api.ts'
import { usePages } from '../data/pages.ts'
import { type Filter, listLink, sessionLink } from '../shell/route.ts'
import { baseName, counted, titleOf } from '../text/format.ts'
import { Agent } from '../ui/agent.tsx'
import { Command } from '../ui/command.tsx'
import { Icon } from '../ui/icon.tsx'
import { More } from '../ui/more.tsx'
import { Empty, Loaded } from '../ui/states.tsx'
import { Time } from '../ui/time.tsx'
import { RowLink } from './row-link.tsx'

export function Sessions({ project, agent }: Filter): JSX.Element {
  const list = usePages(listLink({ project, agent }), {
    size: 50,
    live: true,
    read: (page) => get('sessions', { project, agent, ...page }),
    identify: ({ id }) => id,
  })
  return (
    <Loaded from={list}>
      {({ items, more }) =>
        items.length === 0 ? (
          <NoSessions filtered={Boolean(project ?? agent)} />
        ) : (
          <section aria-label="Sessions">
            <h2 class="section-title">Recent</h2>
            <ul class="rows">
              {items.map((session) => (
                <Row key={session.id} session={session} />
              ))}
            </ul>
            {more && <More label="Load more sessions" of={list} load={list.loadMore} />}
          </section>
        )
      }
    </Loaded>
  )
}

function Row({ session }: { session: SessionView }): JSX.Element {
  const { id, status, branch, project, agent, messageCount, updatedAt, restoredFrom } = session
  return (
    <li>
      <RowLink href={sessionLink(id)}>
        <span class="row-title">
          <span class="status" data-tone={status} role="img" aria-label={status} title={status} />
          <strong class="clip">{titleOf(session)}</strong>
          {restoredFrom && (
            <span class="muted" role="img" aria-label="restored" title="Restored from another session">
              <Icon name="swap" />
            </span>
          )}
          {branch && <span class="branch clip wide">{branch}</span>}
        </span>
        <span class="row-facts">
          <span class="clip">{project && baseName(project)}</span>
          <Agent name={agent} />
          <span class="figure wide">{counted(messageCount, 'message')}</span>
          <Time at={updatedAt} />
        </span>
      </RowLink>
    </li>
  )
}

function NoSessions({ filtered }: { filtered: boolean }): JSX.Element {
  return filtered ? (
    <Empty icon="list" title="No sessions match">
      <a href={listLink()}>Show all sessions</a>
    </Empty>
  ) : (
    <Empty icon="swap" title="No sessions yet">
      <p>Work in any of your agents and the session appears here. If it does not, this says why.</p>
      <Command label="Diagnosis command" text="handshake doctor" />
    </Empty>
  )
}
