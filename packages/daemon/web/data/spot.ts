import { createContext } from 'preact'

/** Where the reader is in a view, as far as its data is concerned. It is there again when the view is returned to. */
export interface Spot {
  /** How many items each list has read, by its key. */
  lengths: Map<string, number>
  /** The last item that each has read. */
  lasts: Map<string, string | number>
  /** Holds back the return to the reader's place, until the function that it gives is called. */
  hold(): () => void
}

export const CurrentSpot = createContext<Spot>({ lengths: new Map(), lasts: new Map(), hold: () => () => {} })
