import { isHandshakes } from '../../model/marks.ts'
import type { Message, Role } from '../../model/message.ts'
import { sourceOf } from '../../model/note.ts'
import type { Term } from '../../model/search-words.ts'
import { searchable } from '../../model/searchable.ts'
import type { SavedMessage, Session, Unabridge } from '../../model/session.ts'
import { isoTime } from '../../model/time.ts'
import type { Database } from '../../system/store/database.ts'
import { messageById } from '../../system/store/messages.ts'
import type { Scope } from '../../system/store/search-queries.ts'
import { sessionById } from '../../system/store/sessions.ts'
import { stemOf } from '../../system/store/stems.ts'
import { unabridger } from '../../system/store/whole-messages.ts'
import { isCopied } from '../sessions/copied.ts'
import type { Thread } from '../sessions/threads.ts'
import { copyDetector } from './copies.ts'
import type { Range } from './occurrences.ts'
import { type Place, writingsFor } from './places.ts'
import { parseQuery } from './query.ts'
import { type Closeness, type Found, ranking } from './ranking.ts'
import { type Snippet, snippetOf } from './snippet.ts'
import type { Search } from './spread.ts'
import { groupOf, threadFinder } from './thread-finder.ts'

export interface SearchOptions extends Scope {
  limit: number
  offset?: number
  /** At most this many hits of each thread. */
  perThread?: number
  /** Applied to a message's text before the snippet is cut, since half a secret can no longer be recognised. */
  redact?(text: string): string
}

export interface Hit {
  /** Unique among the hits of a query. */
  key: string
  kind: Place['kind']
  /** Null, like `sessionId` and `agent`, for a note that belongs to no session. */
  thread: string | null
  /** The session that its thread has got to, which is the one to carry on. */
  newestSessionId: string | null
  sessionId: string | null
  /** For a title or a note, its session's last. */
  messageId: number | null
  role: Role
  /** Set where Handshake wrote the message, or copied it from a session that is gone: `agent` and `createdAt` are the copy's. */
  by?: 'handshake' | 'copied'
  /** Where a note was written. */
  source: string | null
  snippet: string
  highlights: Range[]
  /** The thread's. */
  title: string | null
  agent: string | null
  project: string | null
  createdAt: string | null
  /** False for a turn that was rewound, and for a note that is done with or replaced. */
  live: boolean
  match: Closeness
  partial: boolean
  missing: string[]
}

interface Result extends Found {
  group: string
  thread: Thread | undefined
  session: Session | undefined
  message: SavedMessage | undefined
}

/** A page of the messages, titles and notes that match whatever someone typed: the best, with each thread's together. */
export function searchHistory(db: Database, query: string, options: SearchOptions): Hit[] {
  const { limit, offset = 0, perThread = Number.POSITIVE_INFINITY, redact = (text) => text, ...scope } = options
  const terms = parseQuery(query, (word) => stemOf(db, word))
  if (terms.length === 0) return []
  const search: Search = {
    db,
    spent: new Set(),
    terms,
    scope,
    writings: writingsFor(db, terms, scope),
    threadAt: threadFinder(db),
  }
  const snippetAt = snippetCutter(db, redact)

  const groups = new Map<string, Hit[]>()
  let count = 0
  for (const result of distinctResults(search, perThread)) {
    if (count++ < offset) continue
    const hit = { ...hitOf(result, snippetAt(result), redact), ...writerOf(db, result) }
    // A full page's last hit stays last, for callers that ask for one more to learn whether there are more.
    if (count >= offset + limit) return [...[...groups.values()].flat(), hit]
    groups.set(result.group, [...(groups.get(result.group) ?? []), hit])
  }
  return [...groups.values()].flat()
}

function* distinctResults(search: Search, perThread: number): Generator<Result> {
  const { db, threadAt } = search
  const isCopy = copyDetector(db)
  const titles = new Set<string>()
  const counts = new Map<string, number>()
  const sessionIn = (thread: Thread | undefined, id: string): Session | undefined =>
    thread?.sessions.find((each) => each.id === id) ?? sessionById(db, id)
  for (const found of ranking(search)) {
    const { place } = found
    const thread = threadAt(place)
    const group = groupOf(place, thread)
    const count = counts.get(group) ?? 0
    if (count >= perThread) {
      if (place.session) search.spent.add(place.session)
      continue
    }
    const session = place.session === null ? undefined : sessionIn(thread, place.session)
    const message = place.kind === 'message' ? messageById(db, place.id) : undefined
    if (place.kind === 'message' && (!session || !message || isCopy(session, message))) continue
    // Each session of a thread may have its title.
    if (place.kind === 'title' && titles.size === titles.add(`${group} ${place.text}`).size) continue
    counts.set(group, count + 1)
    yield { ...found, group, thread, session, message }
  }
}

function snippetCutter(db: Database, redact: (text: string) => string): (result: Result) => Snippet {
  const unabridgers = new Map<string, Unabridge>()
  function snippetIn(message: Message, terms: readonly Term[]): Snippet {
    const { said, done } = searchable(message)
    return snippetOf(redact(`${said}\n${done}`), terms)
  }
  return ({ place, message, terms }) => {
    if (place.kind !== 'message' || !message) return snippetOf('text' in place ? redact(place.text) : '', terms)
    const abridged = snippetIn(message, terms)
    if (abridged.complete || !message.origin) return abridged
    const unabridge = unabridgers.get(place.session) ?? unabridger(db, place.session)
    unabridgers.set(place.session, unabridge)
    return snippetIn(unabridge(message), terms)
  }
}

function writerOf(db: Database, { session, message }: Result): Pick<Hit, 'by'> {
  if (!session || !message) return {}
  if (isHandshakes(message)) return { by: 'handshake' }
  return isCopied(db, session, message) ? { by: 'copied' } : {}
}

function hitOf(result: Result, { text, highlights }: Snippet, redact: (text: string) => string): Hit {
  const { place, thread, session, message, match, missing } = result
  const note = place.kind === 'note' ? place.note : undefined
  const title = thread?.newest.title ?? session?.title ?? null
  const time = message ? message.time : (note?.time ?? session?.updatedAt)
  return {
    key: place.key,
    kind: place.kind,
    thread: thread?.id ?? null,
    newestSessionId: thread?.newest.id ?? null,
    sessionId: session?.id ?? null,
    messageId: message?.id ?? session?.head ?? null,
    role: message?.role ?? 'system',
    source: note ? redact(sourceOf(note)) : null,
    snippet: text,
    highlights,
    title: title && redact(title),
    agent: session?.agent ?? null,
    project: session?.project ?? note?.project ?? null,
    createdAt: time === undefined ? null : isoTime(time),
    live: message?.live ?? !note?.closed,
    match,
    partial: match === 'partial',
    missing,
  }
}
