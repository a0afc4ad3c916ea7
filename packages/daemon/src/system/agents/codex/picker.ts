import { HandshakeError, messageOf } from '@handshake/core/errors'
import { oneLine } from '../../../model/text.ts'
import type { Host } from '../agent.ts'
import { askAppServer } from './app-server.ts'

const UNKNOWN_THREAD = /no rollout found|thread not loaded|failed to read session metadata/

/**
 * Codex's picker lists from its own database, which misses new files. Naming a thread through the app server enters it
 * there, and shows that Codex knows it. That takes longer than the rest of a restore and resuming by id does not need it,
 * so it is only waited for, and can only fail, where the host confirms.
 */
export async function announce(threadId: string, title: string | undefined, host: Host): Promise<void> {
  const request = title
    ? { method: 'thread/name/set', params: { threadId, name: title } }
    : { method: 'thread/read', params: { threadId } }
  const answered = askAppServer(host, request).catch((error) => {
    const reason = oneLine(messageOf(error), 300)
    if (!host.confirms || !UNKNOWN_THREAD.test(messageOf(error)))
      return host.warn(`Codex may not list the session until it has been resumed by its id: ${reason}`)
    throw new HandshakeError(
      'AGENT_FAILED',
      `Codex does not know the session that was written for it (${reason}). Its format may have changed.`,
      'Update Handshake.',
    )
  })
  if (host.confirms) await answered
}
