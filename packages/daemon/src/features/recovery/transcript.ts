import type { Job } from '../../history/capture/queue.ts'
import { agentStores } from '../../history/capture/stores.ts'
import type { Session } from '../../model/session.ts'
import { rememberedEnvironment } from '../../system/environment.ts'
import { changesIn } from '../../system/readers/read-lines.ts'
import type { Database } from '../../system/store/database.ts'
import { countMessages, entryKeys } from '../../system/store/salvage/mending.ts'
import { progressOf } from '../../system/store/sources.ts'
import type { RecoveryNeeds } from './needs.ts'
import { keysInRaw } from './raw.ts'

/** The agent's own copy of a session, if it holds all that was salvaged. One that was cut or rewritten may not. */
export async function transcriptCovering(
  db: Database,
  { id, agent: name, nativeId, cwd }: Session,
  { home, env, log, exclusion }: RecoveryNeeds,
): Promise<Job | undefined> {
  const lastSeen = progressOf(db, name, nativeId)?.source.path
  for (const { agent, env: place } of agentStores(env, rememberedEnvironment(home))) {
    if (agent.name !== name) continue
    try {
      const source = agent.transcripts.find(place, nativeId, lastSeen)
      if (!source) continue
      const { keys, directories } = await survey({ agent, source })
      const salvaged = [...entryKeys(db, id), ...keysInRaw(db, id)]
      const covers = keys.size >= countMessages(db, id) && salvaged.every((key) => keys.has(key))
      if (covers && !exclusion.covers(cwd, ...directories)) return { agent, source }
    } catch (err) {
      log.warn({ err, session: id }, 'could not read a transcript to mend its session')
    }
  }
  return undefined
}

async function survey({ agent, source }: Job): Promise<{ keys: Set<string>; directories: Set<string> }> {
  const found = { keys: new Set<string>(), directories: new Set<string>() }
  for await (const changes of changesIn(agent, source)) {
    for (const change of changes) {
      if (change.type === 'entry') found.keys.add(change.key)
      else if (change.type === 'facts' && change.cwd) found.directories.add(change.cwd)
    }
  }
  return found
}
