import { statSync } from 'node:fs'
import { join } from 'node:path'
import type { Stray, StraySearch } from './agent.ts'
import { openingOf } from './jsonl-file.ts'
import { entriesOf } from './native-files.ts'

const MAX_DEPTH = 6
const OPENING_BYTES = 64 * 1024
/** A lock or a marker may be named for a session too. */
const MIN_SESSION_BYTES = 256
const UUID = /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}/g
const STATED_ID = /"(?:session_?)?id":\s*"([\w-]+)"/i
const REPLY = /":\s*"(?:assistant|assistant\.message|gemini|model)"/

/**
 * The files under an agent's session folder that hold a reply, or are named for a session, and belong to none that can be
 * found. `isKnown` is given each path below `root`, and accepts transcripts and the agent's own housekeeping.
 */
export function strayFiles(root: string, isKnown: (path: string) => boolean, search: StraySearch): Iterable<Stray> {
  function* under(folder: string, depth: number): Generator<Stray> {
    for (const entry of entriesOf(join(root, folder))) {
      const path = folder + entry.name
      if (entry.name.startsWith('.') || isKnown(path)) continue
      if (entry.isFile()) yield* strayAt(root, path, search)
      else if (depth < MAX_DEPTH) yield* under(`${path}/`, depth + 1)
    }
  }
  return under('', 0)
}

function strayAt(root: string, path: string, { after, find }: StraySearch): Stray[] {
  const place = join(root, path)
  const stats = statSync(place, { throwIfNoEntry: false })
  const time = Math.floor(stats?.mtimeMs ?? 0)
  if (!stats || time <= after || time > Date.now()) return []

  const opening = openingOf(place, OPENING_BYTES)?.toString() ?? ''
  // The first folder may be named for the project, whose own path may hold an id.
  const named = path.replace(/^[^/]*\//, '').match(UUID) ?? []
  const isSession = REPLY.test(opening) || (named.length > 0 && stats.size >= MIN_SESSION_BYTES)
  const ids = [...named, ...(STATED_ID.exec(opening)?.slice(1) ?? [])]
  return isSession && !ids.some(find) ? [{ place, time }] : []
}
