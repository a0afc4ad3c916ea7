import type { JSX } from 'preact'
import { useContext, useLayoutEffect, useRef, useState } from 'preact/hooks'
import type { Hit } from '../../src/history/search/search.ts'
import { CurrentSpot } from '../data/spot.ts'
import type { Filter } from '../shell/route.ts'
import { titleOf } from '../text/format.ts'
import { More } from '../ui/more.tsx'
import { Project } from '../ui/project.tsx'
import { Empty, Failed, Loaded, Loading } from '../ui/states.tsx'
import { HitRow } from './hit-row.tsx'
import { searchKey, useSearch } from './search.ts'

const SHOWN_OF_A_THREAD = 5

type Search = Pick<Filter, 'project' | 'agent'> & { query: string }

export function Hits({ query, project, agent }: Search): JSX.Element {
  const search = { query, project, agent }
  // One more than is shown tells that a thread has more.
  const list = useSearch({ ...search, perThread: SHOWN_OF_A_THREAD + 1 })
  return (
    <Loaded from={list}>
      {({ items, more }) =>
        items.length === 0 ? (
          <Empty icon="search" title="Nothing matches">
            <p>No message, title or note has any of these words.</p>
          </Empty>
        ) : (
          <section class="results" aria-label="Search results">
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
  const [best] = hits
  const whole = { ...search, session: best?.newestSessionId ?? undefined }
  const { lengths } = useContext(CurrentSpot)
  const [expanded, setExpanded] = useState(() => lengths.has(searchKey(whole)))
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
      {expanded && thread ? (
        <AllOf thread={thread} search={whole} first={shown} />
      ) : (
        <Rows hits={shown} query={search.query} />
      )}
      {!expanded && shown.length < hits.length && (
        <button type="button" class="quiet" onClick={() => setExpanded(true)}>
          Show all its matches
        </button>
      )}
    </div>
  )
}

interface AllOfProps {
  thread: string
  search: Search & { session: string | undefined }
  /** What the thread showed before it was expanded. */
  first: Hit[]
}

function AllOf({ thread, search, first }: AllOfProps): JSX.Element {
  const list = useSearch(search)
  const { value, failure, retry } = list
  const rows = useRef<HTMLDivElement>(null)
  const { lengths } = useContext(CurrentSpot)
  const justExpanded = useRef(!lengths.has(searchKey(search)))

  // The button that was pressed is gone, and its focus with it.
  useLayoutEffect(() => {
    if (!value || !justExpanded.current) return
    justExpanded.current = false
    if (document.activeElement !== document.body) return
    const links = [...(rows.current?.querySelectorAll('a') ?? [])]
    const next = links[first.length] ?? links.at(-1)
    next?.focus({ preventScroll: true })
  }, [value])

  return (
    <div ref={rows}>
      <Rows hits={value?.items.filter((hit) => hit.thread === thread) ?? first} query={search.query} />
      {value?.more && <More label="Load more of its matches" of={list} load={list.loadMore} />}
      {failure ? <Failed failure={failure} retry={retry} /> : !value && <Loading />}
    </div>
  )
}

/** The heading already shows the title, so a match in it comes last. */
function Rows({ hits, query }: { hits: Hit[]; query: string }): JSX.Element {
  return (
    <ul class="rows">
      {hits
        .toSorted((a, b) => Number(a.kind === 'title') - Number(b.kind === 'title'))
        .map((hit) => (
          <HitRow key={hit.key} hit={hit} query={query} />
        ))}
    </ul>
  )
}
