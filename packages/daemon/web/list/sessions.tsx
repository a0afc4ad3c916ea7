import { count } from '@handshake/core/count'
import type { JSX } from 'preact'
import { useContext } from 'preact/hooks'
import type { ThreadView } from '../../src/history/sessions/view.ts'
import { get } from '../data/api.ts'
import { Overview } from '../data/overview.ts'
import { usePages } from '../data/pages.ts'
import { type Filter, listLink, sessionLink } from '../shell/route.ts'
import { titleOf } from '../text/format.ts'
import { Command } from '../ui/command.tsx'
import { Icon } from '../ui/icon.tsx'
import { More } from '../ui/more.tsx'
import { Path } from '../ui/path.tsx'
import { Project } from '../ui/project.tsx'
import { Empty, Loaded } from '../ui/states.tsx'
import { Time } from '../ui/time.tsx'
import { RowLink } from './row-link.tsx'

export function Sessions({ project, agent, archived }: Filter): JSX.Element {
  const list = usePages(listLink({ project, agent, archived }), {
    size: 50,
    live: true,
    read: async (page, signal) =>
      (await get('sessions', { threads: true, project, agent, archived, ...page }, signal)).filter(
        (row) => 'path' in row,
      ),
    identify: ({ thread }) => thread,
  })
  return (
    <Loaded from={list}>
      {({ items, more }) =>
        items.length === 0 ? (
          <NoSessions filtered={Boolean(project || agent || archived)} />
        ) : (
          <section aria-label="Sessions">
            <Rows title="Pinned" threads={items.filter(({ pinned }) => pinned)} />
            <Rows title="Recent" threads={items.filter(({ pinned }) => !pinned)} />
            {more && <More label="Load more sessions" of={list} load={list.loadMore} />}
          </section>
        )
      }
    </Loaded>
  )
}

function Rows({ title, threads }: { title: string; threads: ThreadView[] }): JSX.Element | null {
  if (threads.length === 0) return null
  return (
    <>
      <h2 class="section-title">{title}</h2>
      <ul class="rows">
        {threads.map((thread) => (
          <Row key={thread.thread} thread={thread} />
        ))}
      </ul>
    </>
  )
}

function Row({ thread }: { thread: ThreadView }): JSX.Element {
  const { id, status, branch, project, path, pinned, messageCount, updatedAt, restoredFrom } = thread
  return (
    <li>
      <RowLink href={sessionLink(id)}>
        <span class="row-title">
          <span class="status" data-tone={status} role="img" aria-label={status} title={status} />
          <strong class="clip">{titleOf(thread)}</strong>
          {pinned && (
            <span class="muted" role="img" aria-label="pinned" title="Pinned">
              <Icon name="pin" />
            </span>
          )}
          {restoredFrom && path.length === 1 && (
            <span class="muted" role="img" aria-label="fork" title="Forked from another session">
              <Icon name="branch" />
            </span>
          )}
          {branch && <span class="branch clip wide">{branch}</span>}
        </span>
        <span class="row-facts">
          <Project path={project} />
          {thread.machine && <span class="clip wide">from {thread.machine}</span>}
          <Path path={path} />
          <span class="figure wide">{count(messageCount, 'message')}</span>
          <Time at={updatedAt} />
        </span>
      </RowLink>
    </li>
  )
}

function NoSessions({ filtered }: { filtered: boolean }): JSX.Element {
  const { archived } = useContext(Overview)
  return filtered ? (
    <Empty icon="list" title="No sessions match">
      <a href={listLink()}>Show all sessions</a>
    </Empty>
  ) : archived > 0 ? (
    <Empty icon="archive" title="Every session is archived">
      <a href={listLink({ archived: true })}>Show the archived ones</a>
    </Empty>
  ) : (
    <Empty icon="swap" title="No sessions yet">
      <p>Work in any of your agents and the session appears here. If it does not, this says why.</p>
      <Command label="Diagnosis command" text="handshake doctor" />
    </Empty>
  )
}
