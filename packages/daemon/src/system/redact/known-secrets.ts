import { partsOf } from '../../model/message.ts'
import type { SavedMessage, Unabridge } from '../../model/session.ts'
import { revealsSecrets } from './outputs.ts'
import { secretsIn } from './redact.ts'
import { commandOf } from './texts.ts'

const MESSAGES_READ = 20
const ANSWERS_READ = 400
const RECENT_MESSAGES = 50
const SECRET_PLACE =
  /\.env\b|\b(printenv|env|credentials|secrets?)\b|\.(npmrc|netrc|pem|pgpass|pypirc)\b|compose\.ya?ml/i

/**
 * A password is recognisable in the .env file that an agent read, but not in the sentence where it repeated it. The file
 * may be left out of what is sent while the sentence is not, so secrets are first learnt where they are likely to be.
 */
export function knownSecrets({
  messages,
  unabridge,
  legs = [],
}: {
  messages: readonly SavedMessage[]
  unabridge: Unabridge
  legs?: readonly { session: { cwd: string | null } }[]
}): ReturnType<typeof secretsIn> {
  const calls = partsOf(messages, 'tool_call')
  const around = (isSuspect: (command: string) => boolean): SavedMessage[] => {
    const ids = new Set(calls.filter((call) => isSuspect(commandOf(call))).map(({ id }) => id))
    if (ids.size === 0) return []
    return messages.filter(({ parts }) =>
      parts.some((part) =>
        part.type === 'tool_call' ? ids.has(part.id) : part.type === 'tool_result' && ids.has(part.callId),
      ),
    )
  }
  const suspects = around((command) => SECRET_PLACE.test(command))
  const read = new Set([
    ...suspects.slice(0, MESSAGES_READ / 2),
    ...suspects.slice(-MESSAGES_READ / 2),
    ...around(revealsSecrets).slice(-ANSWERS_READ),
  ])
  return secretsIn(
    [...[...read].map(unabridge), ...messages.slice(-RECENT_MESSAGES)].map(({ parts }) => parts),
    [calls.map(commandOf), legs.map(({ session }) => ({ cwd: session.cwd }))],
  )
}
