import { messageOf } from '@handshake/core/errors'
import type { Host } from '../agent.ts'
import { askAppServer } from './app-server.ts'

/**
 * Codex's picker lists from its own database, which misses new files. Naming a thread through the app server enters it
 * there. That takes longer than the rest of a restore and resuming by id does not need it, so nobody need wait: the
 * promise never rejects, and a failure is only a warning.
 */
export async function announce(threadId: string, title: string | undefined, host: Host): Promise<void> {
  const request = title
    ? { method: 'thread/name/set', params: { threadId, name: title } }
    : { method: 'thread/read', params: { threadId } }
  try {
    await askAppServer(host, request)
  } catch (error) {
    host.warn(`Codex may not list the session until it has been resumed by its id: ${messageOf(error)}`)
  }
}
