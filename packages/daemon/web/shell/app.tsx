import type { JSX } from 'preact'
import { useState } from 'preact/hooks'
import { stallWarning } from '../../src/model/stall.ts'
import { Dialogs } from '../actions/dialog.tsx'
import { type Reach, useConnection } from '../data/connection.ts'
import { Overview, useOverview } from '../data/overview.ts'
import { Offline, Revision } from '../data/revision.ts'
import { CurrentSpot } from '../data/spot.ts'
import { ListView } from '../list/list-view.tsx'
import { Repeats } from '../list/search.ts'
import { SessionPage } from '../session/session-page.tsx'
import { Command } from '../ui/command.tsx'
import { Empty, Loading } from '../ui/states.tsx'
import { UsageView } from '../usage/usage-view.tsx'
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
  const filter = listOf(route)
  const overview = useOverview(filter)
  const warning = stallWarning(overview.stalls)
  const [repeats, setRepeats] = useState(0)

  useKeys(() => {
    if (route.view === 'session') returnToList(filter)
    else location.assign(listLink(filter.q ? { ...filter, q: undefined } : {}))
  })

  return (
    <Overview.Provider value={overview}>
      <button type="button" class="skip" onClick={skipToContent}>
        Skip to content
      </button>
      <TopBar
        filter={filter}
        searching={route.view === 'list' && route.q !== undefined}
        state={state}
        inUsage={route.view === 'usage'}
        searchAgain={() => setRepeats(repeats + 1)}
      />
      <div class="layout">
        <Sidebar filter={route.view === 'usage' ? undefined : filter} />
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
          ) : route.view === 'usage' ? (
            <UsageView choices={route} />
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
