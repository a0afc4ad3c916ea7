import { HandshakeError } from '@handshake/core/errors'
import type { Agent, Host, Source } from '../../system/agents/agent.ts'

/** Finds a session that was just written where the caller's own agent keeps them. An import may report one and make none. */
export function writtenSource(agent: Agent, host: Host, nativeId: string): Source {
  const source = agent.writer.findWritten?.(nativeId, host) ?? agent.transcripts.find(host.env, nativeId)
  if (source) return source
  throw new HandshakeError(
    'AGENT_FAILED',
    `${agent.label} reported no failure, but the session is not among its sessions. Its format may have changed.`,
    'Update Handshake.',
  )
}
