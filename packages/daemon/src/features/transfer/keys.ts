import { type Conversation, conversationOf } from '../../history/sessions/lineage.ts'
import { hashOf } from '../../model/hash.ts'
import type { Message } from '../../model/message.ts'
import type { SavedMessage, Session } from '../../model/session.ts'
import { plausibleTime } from '../../model/time.ts'
import type { Database } from '../../system/store/database.ts'
import { messagesAt } from '../../system/store/imports.ts'

export interface Keyed {
  key: string
  message: SavedMessage
}

/**
 * Names a message by who spoke when, from the start of the conversation up to it. No text goes in, so a key is the same
 * on every machine, redacted or not, and gives no secret away.
 */
export function keyAfter(previous: string | null, { role, time: given }: Pick<Message, 'role' | 'time'>): string {
  const time = plausibleTime(given) ?? 0
  return `${time}-${hashOf(`${previous} ${role} ${time}`).slice(0, 24)}`
}

export function withKeys({ messages }: Conversation): Keyed[] {
  let key: string | null = null
  return messages.map((message) => {
    key = keyAfter(key, message)
    return { key, message }
  })
}

/** A session's conversation up to the message with this key, on the live branch or an abandoned one. */
export function pathTo(
  db: Database,
  session: Session,
  key: string,
): { conversation: Conversation; path: Keyed[] } | undefined {
  for (const head of [session.head, ...messagesAt(db, session.id, Number.parseInt(key, 10))]) {
    const conversation = conversationOf(db, session, head)
    const keyed = withKeys(conversation)
    const index = keyed.findIndex((each) => each.key === key)
    if (index >= 0) return { conversation, path: keyed.slice(0, index + 1) }
  }
  return undefined
}
