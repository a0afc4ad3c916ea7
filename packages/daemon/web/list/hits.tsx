import type { ComponentChildren, JSX } from 'preact'
import type { Hit } from '../../src/history/search/search.ts'
import { get } from '../data/api.ts'
import { usePages } from '../data/pages.ts'
import { type Filter, listLink, sessionLink } from '../shell/route.ts'
import { baseName, titleOf } from '../text/format.ts'
import { Agent } from '../ui/agent.tsx'
import { More } from '../ui/more.tsx'
import { Empty, Loaded } from '../ui/states.tsx'
import { Time } from '../ui/time.tsx'
import { RowLink } from './row-link.tsx'

export function Hits({ query, project, agent }: Filter & { query: string }): JSX.Element {
  const list = usePages(listLink({ q: query, project, agent }), {
    size: 20,
    live: false,
    read: (page) => get('search', { query, project, agent, ...page }),
    identify: ({ key }) => key,
  })
  return (
    <Loaded from={list}>
      {({ items, more }) =>
        items.length === 0 ? (
          <Empty icon="search" title="No messages match">
            <p>A message must hold every word. Try fewer, or put a phrase in quotes.</p>
          </Empty>
        ) : (
          <section aria-label="Search results">
            <ul class="rows">
              {items.map((hit) => (
                <Row key={hit.key} hit={hit} />
              ))}
            </ul>
            {more && <More label="Load more results" of={list} load={list.loadMore} />}
          </section>
        )
      }
    </Loaded>
  )
}

function Row({ hit }: { hit: Hit }): JSX.Element {
  return (
    <li>
      <RowLink
        href={
          hit.sessionId
            ? sessionLink(hit.sessionId, { message: hit.messageId ?? undefined })
            : listLink({ project: hit.project ?? undefined })
        }
      >
        <span class="row-title">
          <strong class="clip">{titleOf(hit)}</strong>
          <span class="pill">{hit.role === 'user' ? 'you' : hit.role}</span>
        </span>
        <span class="row-facts">
          <span class="clip">{hit.project && baseName(hit.project)}</span>
          {hit.agent && <Agent name={hit.agent} />}
          <Time at={hit.createdAt} />
        </span>
        <span class="snippet">{marked(hit)}</span>
      </RowLink>
    </li>
  )
}

function marked({ snippet, highlights }: Hit): ComponentChildren {
  const pieces: ComponentChildren[] = []
  let done = 0
  for (const { start, end } of highlights) {
    pieces.push(snippet.slice(done, start), <mark>{snippet.slice(start, end)}</mark>)
    done = end
  }
  return [...pieces, snippet.slice(done)]
}
