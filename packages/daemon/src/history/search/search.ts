import type { Message, Role } from '../../model/message.ts'
import { searchable } from '../../model/searchable.ts'
import type { SavedMessage, Session, Unabridge } from '../../model/session.ts'
import { isoTime } from '../../model/time.ts'
import type { Database } from '../../system/store/database.ts'
import { messageById } from '../../system/store/messages.ts'
import { rankedMatches, type Scope } from '../../system/store/search-queries.ts'
import { sessionById } from '../../system/store/sessions.ts'
import { unabridger } from '../../system/store/whole-messages.ts'
import { copyDetector } from './copies.ts'
import { type Phrase, parseQuery } from './query.ts'
import { type Range, type Snippet, snippetOf } from './snippet.ts'

export interface SearchOptions extends Scope {
  limit: number
  offset?: number
  /** Applied to a message's text before the snippet is cut, since half a secret can no longer be recognised. */
  redact?(text: string): string
}

export interface Hit {
  sessionId: string
  messageId: number
  role: Role
  snippet: string
  highlights: Range[]
  title: string | null
  agent: string
  project: string | null
  createdAt: string | null
  /** False for a turn that was rewound. */
  live: boolean
}

/** A page of the messages that match whatever someone typed, best first. */
export function searchMessages(db: Database, query: string, options: SearchOptions): Hit[] {
  const { limit, offset = 0, redact = (text) => text, ...scope } = options
  const phrases = parseQuery(query)
  const unabridgers = new Map<string, Unabridge>()

  function snippetIn(message: Message): Snippet {
    const { said, done } = searchable(message)
    return snippetOf(redact(`${said}\n${done}`), phrases)
  }

  function bestSnippet(session: Session, message: SavedMessage): Snippet {
    const abridged = snippetIn(message)
    if (abridged.complete || !message.origin) return abridged
    const unabridge = unabridgers.get(session.id) ?? unabridger(db, session.id)
    unabridgers.set(session.id, unabridge)
    return snippetIn(unabridge(message))
  }

  const hits: Hit[] = []
  let skipped = 0
  for (const { session, message } of distinctMatches(db, phrases, scope)) {
    if (skipped++ < offset) continue
    const { text, highlights } = bestSnippet(session, message)
    hits.push({
      sessionId: session.id,
      messageId: message.id,
      role: message.role,
      snippet: text,
      highlights,
      title: session.title && redact(session.title),
      agent: session.agent,
      project: session.project,
      createdAt: message.time === undefined ? null : isoTime(message.time),
      live: message.live,
    })
    if (hits.length >= limit) break
  }
  return hits
}

function* distinctMatches(
  db: Database,
  phrases: Phrase[],
  scope: Scope,
): Generator<{ session: Session; message: SavedMessage }> {
  const isCopy = copyDetector(db)
  for (const match of rankedMatches(db, phrases, scope)) {
    const [session, message] = [sessionById(db, match.session), messageById(db, match.id)]
    if (session && message && !isCopy(session, message)) yield { session, message }
  }
}
