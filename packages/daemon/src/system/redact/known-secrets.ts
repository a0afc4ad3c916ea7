import { partsOf } from '../../model/message.ts'
import type { SavedMessage, Unabridge } from '../../model/session.ts'
import { secretsIn } from './redact.ts'

const MESSAGES_READ = 20
const RECENT_MESSAGES = 50
const SECRET_PLACE = /\.env\b|\b(printenv|env|credentials|secrets?)\b|\.(npmrc|netrc|pem)\b/i

/**
 * A password is recognisable in the .env file that an agent read, but not in the sentence where it repeated it. The file
 * may be left out of what is sent while the sentence is not, so secrets are first learnt where they are likely to be.
 */
export function knownSecrets({
  messages,
  unabridge,
}: {
  messages: readonly SavedMessage[]
  unabridge: Unabridge
}): ReturnType<typeof secretsIn> {
  const suspectCalls = new Set(
    partsOf(messages, 'tool_call')
      .filter(
        ({ action }) =>
          action && SECRET_PLACE.test(action.kind === 'shell' ? action.command : 'path' in action ? action.path : ''),
      )
      .map(({ id }) => id),
  )
  const suspects = messages.filter(({ parts }) =>
    parts.some((part) =>
      part.type === 'tool_call'
        ? suspectCalls.has(part.id)
        : part.type === 'tool_result' && suspectCalls.has(part.callId),
    ),
  )
  const earliestAndLatest = new Set([...suspects.slice(0, MESSAGES_READ / 2), ...suspects.slice(-MESSAGES_READ / 2)])
  return secretsIn(
    [...[...earliestAndLatest].map(unabridge), ...messages.slice(-RECENT_MESSAGES)].map(({ parts }) => parts),
  )
}
