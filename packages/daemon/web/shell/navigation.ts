import { useLayoutEffect, useState } from 'preact/hooks'
import type { Spot } from '../data/spot.ts'
import { CHOSEN, type Filter, listLink, listOf, parseRoute, type Route, withList } from './route.ts'
import { type KeptSpot, openSpot } from './spots.ts'

/** What an entry of the history holds. One that has none is being visited for the first time. */
interface Stamp {
  spot: string
  /** The spot in the list that this entry is, or was reached from. */
  listSpot?: string
}

interface Here {
  route: Route
  stamp: Stamp
  spot: KeptSpot
}

/** Follows the address. A new view opens at its top, and one that is returned to opens where it was left. */
export function useNavigation(): { route: Route; spot: Spot } {
  const [here, setHere] = useState(() => arrive())

  useLayoutEffect(() => {
    let current = here
    function read(): void {
      current = { ...current, route: parseRoute(location.hash) }
      setHere(current)
    }
    function follow(): void {
      if (currentStamp()?.spot !== current.stamp.spot) {
        leave()
        current = arrive(current)
        scrollTo(0, 0)
      }
      read()
    }
    function leave(): void {
      // A conversation opens at the message in its address.
      if (current.route.view !== 'session' || (current.route.tab ?? 'conversation') !== 'conversation')
        current.spot.leave()
    }
    const listening = new AbortController()
    addEventListener('hashchange', follow, listening)
    addEventListener(CHOSEN, read, listening)
    addEventListener('pagehide', leave, listening)
    history.scrollRestoration = 'manual'
    return () => listening.abort()
  }, [])

  // A view with nothing to load must get its position too.
  useLayoutEffect(() => here.spot.hold()(), [here.spot])
  return here
}

/** Goes from a session to the list that it was reached from, as that was left. */
export function returnToList(list: Filter): void {
  const spot = currentStamp()?.listSpot
  history.pushState(spot ? ({ spot, listSpot: spot } satisfies Stamp) : null, '', listLink(list))
  dispatchEvent(new HashChangeEvent('hashchange'))
}

function currentStamp(): Stamp | null {
  return history.state
}

function arrive(from?: Here): Here {
  const stamp = currentStamp() ?? stampEntry(from)
  return { route: parseRoute(location.hash), stamp, spot: openSpot(stamp.spot) }
}

/** A session's address gains the list that it was reached from, so that no link to a session has to know it. */
function stampEntry(from: Here | undefined): Stamp {
  const route = parseRoute(location.hash)
  const stamp: Stamp = { spot: crypto.getRandomValues(new Uint32Array(2)).join('-') }
  const inherits = route.view === 'session' && from !== undefined
  const list = inherits ? (route.list ?? listOf(from.route)) : undefined
  if (route.view === 'list') stamp.listSpot = stamp.spot
  else if (inherits && listLink(list) === listLink(listOf(from.route))) stamp.listSpot = from.stamp.listSpot
  history.replaceState(stamp, '', list && withList(location.hash, list))
  return stamp
}
