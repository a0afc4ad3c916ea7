import type { JSX } from 'preact'
import { Conversation } from '../conversation/conversation.tsx'
import type { Output } from '../data/api.ts'
import { useQuery } from '../data/resource.ts'
import { type Filter, listLink, type Place, sessionLink, tabs } from '../shell/route.ts'
import { titleOf } from '../text/format.ts'
import { Icon } from '../ui/icon.tsx'
import { Loaded } from '../ui/states.tsx'
import { useTitle } from '../ui/title.ts'
import { Brief } from './brief.tsx'
import { Facts } from './facts.tsx'
import { Lineage } from './lineage.tsx'
import { Restore } from './restore.tsx'
import { Timeline } from './timeline.tsx'

export function SessionPage({ id, place, list }: { id: string; place: Place; list: Filter }): JSX.Element {
  const details = useQuery('session', { session: id })
  useTitle(details.value ? titleOf(details.value.thread) : 'Session')
  const parent = details.value?.parent
  const { tab = 'conversation' } = place
  return (
    <div class="page reading">
      <a class="back" href={parent ? sessionLink(parent.id) : listLink(list)}>
        <Icon name="back" />
        {parent ? `Subagent of ${titleOf(parent)}` : list.q ? 'Results' : 'Sessions'}
      </a>
      <Loaded from={details}>
        {(value) => (
          <>
            <header class="page-head">
              <h1>{titleOf(value.thread)}</h1>
              <Facts session={value.session} thread={value.thread} />
              <Lineage id={value.session.id} />
            </header>
            <div class="tabs">
              <nav aria-label="Session">
                {tabs.map((name) => (
                  <a key={name} href={sessionLink(id, { tab: name })} aria-current={name === tab && 'page'}>
                    {name.charAt(0).toUpperCase() + name.slice(1)}
                  </a>
                ))}
              </nav>
              {tab === 'conversation' && (
                <a class="jump" href={sessionLink(id, { message: place.message === 'last' ? undefined : 'last' })}>
                  <span class="wide">Jump to </span>
                  {place.message === 'last' ? 'start' : 'latest'}
                </a>
              )}
            </div>
            <Panel details={value} place={place} />
          </>
        )}
      </Loaded>
    </div>
  )
}

function Panel({ details, place }: { details: Output<'session'>; place: Place }): JSX.Element {
  const { session, subagents } = details
  switch (place.tab ?? 'conversation') {
    case 'conversation':
      return <Conversation key={place.message} session={session} subagents={subagents} at={place.message} />
    case 'checkpoints':
      return <Timeline id={session.id} />
    case 'brief':
      return <Brief id={session.id} />
    case 'restore':
      return <Restore key={place.checkpoint} session={session} checkpoint={place.checkpoint} />
  }
}
