import type { JSX } from 'preact'
import { useState } from 'preact/hooks'
import { stallWarning } from '../../src/model/stall.ts'
import { Dialogs } from '../actions/dialog.tsx'
import { type Reach, useConnection } from '../data/connection.ts'
import { NO_OVERVIEW, Overview } from '../data/overview.ts'
import { useQuery } from '../data/resource.ts'
import { Offline, Revision } from '../data/revision.ts'
import { CurrentSpot } from '../data/spot.ts'
import { ListView } from '../list/list-view.tsx'
import { Repeats } from '../list/search.ts'
import { SessionPage } from '../session/session-page.tsx'
import { Command } from '../ui/command.tsx'
import { Empty, Loading } from '../ui/states.tsx'
import { skipToContent, useKeys } from './keys.ts'
import { returnToList, useNavigation } from './navigation.ts'
import { listLink, listOf, type Route } from './route.ts'
import { Sidebar } from './sidebar.tsx'
import { TopBar } from './top-bar.tsx'

export function App(): JSX.Element {
  const { state, revision } = useConnection()
  if (state === 'connecting') return <Loading />
  if (state === 'signed-out') {
    return (
      <main class="alone">
        <Empty icon="lock" title="You are signed out">
          <p>A link signs in once. Run this in a terminal for a new one.</p>
          <Command label="Sign-in command" text="handshake ui" />
        </Empty>
      </main>
    )
  }
  return (
    <Revision.Provider value={revision}>
      <Offline.Provider value={state === 'offline'}>
        <Navigator state={state} />
      </Offline.Provider>
    </Revision.Provider>
  )
}

function Navigator({ state }: { state: Reach }): JSX.Element {
  const { route, spot } = useNavigation()
  return (
    <CurrentSpot.Provider value={spot}>
      <Layout route={route} state={state} />
    </CurrentSpot.Provider>
  )
}

function Layout({ route, state }: { route: Route; state: Reach }): JSX.Element {
  const offline = state === 'offline'
  const overview = useQuery('overview', {})
  const warning = stallWarning(overview.value?.stalls ?? [])
  const [repeats, setRepeats] = useState(0)
  const filter = listOf(route)

  useKeys(() => {
    if (route.view === 'session') returnToList(filter)
    else location.assign(listLink(filter.q ? { ...filter, q: undefined } : {}))
  })

  return (
    <Overview.Provider value={overview.value ?? NO_OVERVIEW}>
      <button type="button" class="skip" onClick={skipToContent}>
        Skip to content
      </button>
      <TopBar
        filter={filter}
        searching={route.view === 'list' && route.q !== undefined}
        state={state}
        searchAgain={() => setRepeats(repeats + 1)}
      />
      <div class="layout">
        <Sidebar filter={filter} />
        <main>
          {offline && (
            <p class="banner" role="alert">
              Handshake is not answering, so this may be out of date. Run <code>handshake ui</code> to start it.
            </p>
          )}
          {!offline && warning && (
            <p class="banner" role="alert">
              {warning} Run <code>handshake doctor</code> to see why.
            </p>
          )}
          {route.view === 'list' ? (
            <Repeats.Provider value={repeats}>
              <ListView filter={route} />
            </Repeats.Provider>
          ) : (
            <Dialogs key={route.id}>
              <SessionPage id={route.id} place={route} list={filter} />
            </Dialogs>
          )}
        </main>
      </div>
    </Overview.Provider>
  )
}
