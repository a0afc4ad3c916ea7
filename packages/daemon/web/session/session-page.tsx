import type { JSX } from 'preact'
import { Heading } from '../actions/heading.tsx'
import { LastRewind } from '../actions/rewind.tsx'
import { Conversation } from '../conversation/conversation.tsx'
import type { Output } from '../data/api.ts'
import { useQuery } from '../data/resource.ts'
import { returnToList } from '../shell/navigation.ts'
import { type Filter, listLink, type Place, sessionLink, tabs } from '../shell/route.ts'
import { titleOf } from '../text/format.ts'
import { WithWords } from '../text/linked-words.tsx'
import { Icon } from '../ui/icon.tsx'
import { Loaded } from '../ui/states.tsx'
import { useTitle } from '../ui/title.ts'
import { Brief } from './brief.tsx'
import { Facts } from './facts.tsx'
import { LaneChanges } from './lane-changes.tsx'
import { Lineage } from './lineage.tsx'
import { Restore } from './restore.tsx'
import { Tabs } from './tabs.tsx'
import { Timeline } from './timeline.tsx'

export function SessionPage({ id, place, list }: { id: string; place: Place; list: Filter }): JSX.Element {
  const details = useQuery('session', { session: id })
  useTitle(details.value ? titleOf(details.value.thread) : 'Session')
  const parent = details.value?.parent

  function goBack(event: MouseEvent): void {
    if (parent || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return
    event.preventDefault()
    returnToList(list)
  }

  return (
    <div class="page reading">
      <a class="back" href={parent ? sessionLink(parent.id) : listLink(list)} onClick={goBack}>
        <Icon name="back" />
        {parent ? `Subagent of ${titleOf(parent)}` : list.q ? 'Results' : 'Sessions'}
      </a>
      <Loaded from={details}>
        {(value) => (
          <>
            <header class="page-head">
              <Heading details={value} list={list} />
              <Facts session={value.session} thread={value.thread} />
              <Lineage id={value.session.id} />
            </header>
            <Tabs
              id={id}
              names={tabs.filter((tab) => tab !== 'changes' || value.lane?.hasBase)}
              place={place}
              list={list}
            />
            {place.words ? (
              <WithWords message={place.message} words={place.words}>
                <Panel details={value} place={place} />
              </WithWords>
            ) : (
              <Panel details={value} place={place} />
            )}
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
      return (
        <>
          {place.undo && <LastRewind undo={place.undo} />}
          <Timeline id={session.id} />
        </>
      )
    case 'changes':
      return <LaneChanges id={session.id} />
    case 'brief':
      return <Brief id={session.id} />
    case 'restore':
      return <Restore session={session} thread={details.thread} place={place} />
  }
}
