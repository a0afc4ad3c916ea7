import type { Spot } from '../data/spot.ts'
import { measurePosition, type Position, takePosition } from './position.ts'

const STORE = 'spots'
/** As many as a browser keeps entries of a tab's history. */
const KEPT = 50

interface Saved {
  id: string
  lengths: [string, number][]
  lasts: [string, string | number][]
  position: Position
}

export interface KeptSpot extends Spot {
  /** Notes where the reader is, for a return or a reload. */
  leave(): void
}

/** The spot that was left under `id`, or a new one. The reader is put back there once nothing holds it. */
export function openSpot(id: string): KeptSpot {
  const saved = readSpots().find((each) => each.id === id)
  const lengths = new Map(saved?.lengths)
  const lasts = new Map(saved?.lasts)
  let awaited = saved?.position
  let holds = 0

  function release(): void {
    holds--
    // What has just been drawn may have more to load.
    queueMicrotask(() => {
      if (holds > 0 || !awaited) return
      takePosition(awaited)
      awaited = undefined
    })
  }

  return {
    lengths,
    lasts,
    hold() {
      holds++
      return release
    },
    leave() {
      const spot: Saved = { id, lengths: [...lengths], lasts: [...lasts], position: awaited ?? measurePosition() }
      awaited = undefined
      writeSpots([...readSpots().filter((each) => each.id !== id), spot].slice(-KEPT))
    },
  }
}

function readSpots(): Saved[] {
  return JSON.parse(sessionStorage.getItem(STORE) ?? '[]')
}

function writeSpots(spots: Saved[]): void {
  try {
    sessionStorage.setItem(STORE, JSON.stringify(spots))
  } catch (error) {
    console.warn('The way back will lead to the top of this view.', error)
  }
}
