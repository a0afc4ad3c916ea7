import { join } from 'node:path'
import type { Json } from '../json.ts'

/** A message's place in its session. Ids wrap every 795 days, so they only break ties. */
export interface Place {
  time: number
  id: string
}

/** A message with its parts, in the shape that `opencode import` takes. */
export interface Whole {
  info: Json
  parts: Json[]
}

/** One consistent view of a store, be it the database or the JSON files that came before it. */
export interface Rows {
  /** The session, in the shape that `opencode import` takes. */
  session(sessionId: string): Json | undefined
  message(sessionId: string, id: string): Whole | undefined
  /** The message that follows a place, or the first one. */
  next(sessionId: string, place: Place | undefined): Place | undefined
  previous(sessionId: string, place: Place): Place | undefined
  /** The messages whose parts changed after a point in the change log, and the point that the log has reached. */
  edits(sessionId: string, since: number | undefined): { ids: string[]; reached?: number }
}

/** Where the whole of a long output goes. */
export function outputFolder(dataFolder: string): string {
  return join(dataFolder, 'tool-output')
}

export function comparePlaces(a: Place, b: Place): number {
  return a.time - b.time || Number(a.id > b.id) - Number(a.id < b.id)
}
