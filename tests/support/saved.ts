import { saveSource } from '../../packages/daemon/src/history/capture/save.ts'
import type { Agent, Source } from '../../packages/daemon/src/system/agents/agent.ts'
import { lastWithSnapshot, snapshotOf } from '../../packages/daemon/src/system/store/checkpoints.ts'
import { type Database, openDatabase } from '../../packages/daemon/src/system/store/database.ts'
import { savingRecord } from '../../packages/daemon/src/system/store/health.ts'
import { messagesOf } from '../../packages/daemon/src/system/store/messages.ts'
import { sessionByNativeId } from '../../packages/daemon/src/system/store/sessions.ts'
import { unabridger } from '../../packages/daemon/src/system/store/whole-messages.ts'

/** The real store, in memory. Call `save` again after a source has changed to test an incremental save. */
export function memoryStore() {
  const db = openDatabase(':memory:')

  /** Saves one source, and gives its session, its whole live messages and the records that its agent skipped. */
  async function save(agent: Agent, source: Source | undefined) {
    if (!source) throw new Error('The adapter found no source')
    const saved = await saveSource(db, agent, source)
    const session = sessionByNativeId(db, agent.name, source.nativeId)
    if (!session) throw new Error(`Nothing was saved for ${source.nativeId}`)
    const messages = messagesOf(db, session.id).map(unabridger(db, session.id))
    return { session, messages, skipped: savingRecord(db, agent.name).skipped, respondedAt: saved?.response?.time }
  }

  /** Saves everything that an agent has in an environment, oldest first. */
  async function saveAll(agent: Agent, env: Record<string, string | undefined>) {
    const results = []
    for (const source of agent.transcripts.list(env)) results.push(await save(agent, source))
    return results.sort((a, b) => a.session.startedAt - b.session.startedAt)
  }

  return { db, save, saveAll }
}

export function latestSnapshotOf(db: Database, session: string) {
  return snapshotOf(db, lastWithSnapshot(db, session))
}
