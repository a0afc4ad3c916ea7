import type { JSX } from 'preact'
import { useRef } from 'preact/hooks'
import { stallWarning } from '../../src/model/stall.ts'
import { NO_OVERVIEW, Overview } from '../data/overview.ts'
import { useQuery } from '../data/resource.ts'
import { Revision, useConnection } from '../data/revision.ts'
import { ListView } from '../list/list-view.tsx'
import { Opened } from '../list/row-link.tsx'
import { SessionPage } from '../session/session-page.tsx'
import { Command } from '../ui/command.tsx'
import { Empty, Loading } from '../ui/states.tsx'
import { useKeys } from './keys.ts'
import { type Filter, listLink, useRoute } from './route.ts'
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
      <Layout offline={state === 'offline'} />
    </Revision.Provider>
  )
}

function Layout({ offline }: { offline: boolean }): JSX.Element {
  const route = useRoute()
  const overview = useQuery('overview', {})
  const warning = stallWarning(overview.value?.stalls ?? [])
  const opened = useRef('')
  const lastList = useRef<Filter>({})
  if (route.view === 'list') lastList.current = route
  const filter = lastList.current

  useKeys(() =>
    location.assign(listLink(route.view === 'session' ? filter : filter.q ? { ...filter, q: undefined } : {})),
  )

  return (
    <Overview.Provider value={overview.value ?? NO_OVERVIEW}>
      <TopBar filter={filter} searching={route.view === 'list' && route.q !== undefined} offline={offline} />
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
            <Opened.Provider value={opened}>
              <ListView filter={route} />
            </Opened.Provider>
          ) : (
            <SessionPage key={route.id} id={route.id} place={route} list={filter} />
          )}
        </main>
      </div>
    </Overview.Provider>
  )
}
