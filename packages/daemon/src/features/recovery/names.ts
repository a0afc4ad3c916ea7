import type { SessionName } from '../../model/session.ts'
import { agents, findAgent } from '../../system/agents/index.ts'
import { chunkIdsOf, readChunk } from '../../system/store/chunks.ts'
import type { Database } from '../../system/store/database.ts'
import { forgottenSessions } from '../../system/store/forgotten.ts'
import type { Salvaged } from '../../system/store/salvage/copy.ts'
import { addBareSession, sourceOf, unknownSessions } from '../../system/store/salvage/mending.ts'
import { hashOfName, openSession, sessionByNativeId } from '../../system/store/sessions.ts'

const NAME_INDEX = 'sqlite_autoindex_sessions_2'
const QUOTED_WORD = /(?<=")[\w.:/@~-]{1,200}(?=")/g

/**
 * Gives a bare row to each session that has lost its own, and says which those are. A session's id is the start of a
 * hash of its agent and native id, so any guess at those two can be checked.
 */
export function nameLostSessions(db: Database, { entriesOf }: Salvaged): Set<string> {
  const indexed = entriesOf(NAME_INDEX).flatMap(([nativeId, agent]) =>
    typeof agent === 'string' && typeof nativeId === 'string' && !sessionByNativeId(db, agent, nativeId)
      ? { agent, nativeId }
      : [],
  )
  const known = [...indexed, ...forgottenSessions(db)].map((name) => ({ ...name, hash: hashOfName(name) }))
  const lost = unknownSessions(db)
  for (const id of lost) {
    const { agent, nativeId } = known.find(({ hash }) => hash.startsWith(id)) ?? nameInRecords(db, id)
    addBareSession(db, { id, agent, nativeId })
  }
  // Even one of which nothing else is left, so that the report can name it.
  return new Set([...lost, ...indexed.map(({ agent, nativeId }) => openSession(db, agent, nativeId, Date.now()).id)])
}

function nameInRecords(db: Database, id: string): SessionName {
  const chunk = readChunk(db, chunkIdsOf(db, id)[0] ?? 0)
  const agent = chunk && findAgent(chunk.format)
  const words = new Set(`${sourceOf(db, id)}${chunk?.lines}`.match(QUOTED_WORD))
  const guesses = (agent ? [agent] : agents).flatMap(({ name }) =>
    [...words].map((nativeId) => ({ agent: name, nativeId })),
  )
  const unnamed = { agent: agent?.name ?? 'unknown', nativeId: `recovered-${id}` }
  return guesses.find((guess) => hashOfName(guess).startsWith(id)) ?? unnamed
}
