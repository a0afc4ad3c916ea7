import type { JSX } from 'preact'
import { useState } from 'preact/hooks'
import type { Hit } from '../../src/history/search/search.ts'
import { get } from '../data/api.ts'
import { usePages } from '../data/pages.ts'
import { type Filter, listLink } from '../shell/route.ts'
import { titleOf } from '../text/format.ts'
import { More } from '../ui/more.tsx'
import { Project } from '../ui/project.tsx'
import { Empty, Loaded } from '../ui/states.tsx'
import { HitRow } from './hit-row.tsx'

const PAGING = { size: 30, live: false, identify: ({ key }: Hit) => key }
const SHOWN_OF_A_THREAD = 5

type Search = Pick<Filter, 'project' | 'agent'> & { query: string }

export function Hits(search: Search): JSX.Element {
  const { query, project, agent } = search
  const list = usePages(listLink({ q: query, project, agent }), {
    ...PAGING,
    // One more than is shown tells that a thread has more.
    read: (page) => get('search', { ...search, ...page, perThread: SHOWN_OF_A_THREAD + 1 }),
  })
  return (
    <Loaded from={list}>
      {({ items, more }) =>
        items.length === 0 ? (
          <Empty icon="search" title="Nothing matches">
            <p>No message, title or note has any of these words.</p>
          </Empty>
        ) : (
          <section aria-label="Search results">
            {items[0]?.partial && (
              <p class="notice" role="status">
                Nothing holds every word. These are the best partial matches.
              </p>
            )}
            {[...Map.groupBy(items, groupOf)].map(([group, hits]) => (
              <Group key={`${group} ${query}`} hits={hits} search={search} />
            ))}
            {more && <More label="Load more results" of={list} load={list.loadMore} />}
          </section>
        )
      }
    </Loaded>
  )
}

/** Notes that belong to no thread are their project's. */
function groupOf({ thread, project }: Hit): string | null {
  return thread ?? project
}

function Group({ hits, search }: { hits: Hit[]; search: Search }): JSX.Element | null {
  const [expanded, setExpanded] = useState(false)
  const [best] = hits
  if (!best) return null
  const { thread, project, missing } = best
  const shown = thread ? hits.slice(0, SHOWN_OF_A_THREAD) : hits
  return (
    <div class="hits">
      <h2 class="section-title">
        <span class="clip">{thread ? titleOf(best) : 'Project notes'}</span>
        {project && (
          <small class="clip">
            <Project path={project} />
          </small>
        )}
        {missing.length > 0 && <small class="clip">without {missing.join(', ')}</small>}
      </h2>
      {expanded && thread ? <AllOf thread={thread} search={search} /> : <Rows hits={shown} />}
      {!expanded && shown.length < hits.length && (
        <button type="button" class="quiet" onClick={() => setExpanded(true)}>
          Show all its matches
        </button>
      )}
    </div>
  )
}

function AllOf({ thread, search }: { thread: string; search: Search }): JSX.Element {
  const list = usePages(thread, {
    ...PAGING,
    async read(page) {
      const newest = (await get('session', { session: thread })).thread
      return get('search', { ...search, ...page, session: newest.id })
    },
  })
  return (
    <Loaded from={list}>
      {({ items, more }) => (
        <>
          <Rows hits={items.filter((hit) => hit.thread === thread)} />
          {more && <More label="Load more of its matches" of={list} load={list.loadMore} />}
        </>
      )}
    </Loaded>
  )
}

/** The heading already shows the title, so a match in it comes last. */
function Rows({ hits }: { hits: Hit[] }): JSX.Element {
  return (
    <ul class="rows">
      {hits
        .toSorted((a, b) => Number(a.kind === 'title') - Number(b.kind === 'title'))
        .map((hit) => (
          <HitRow key={hit.key} hit={hit} />
        ))}
    </ul>
  )
}
