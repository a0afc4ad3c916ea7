import { HandshakeError, messageOf } from '@handshake/core/errors'
import type { Host } from '../agent.ts'

const TIMEOUT_MS = 10_000

/** Loads a session and exits at the end of stdin: no model call, hook, server or setting of the project, and no write. */
const LOAD_ONLY = [
  ...['--print', '--input-format=stream-json', '--output-format=stream-json', '--verbose'],
  ...['--bare', '--no-session-persistence', '--strict-mcp-config', '--setting-sources=user'],
]

/** Fails when Claude Code says that it has no such session. Any other trouble proves nothing about the session. */
export async function confirmSession(sessionId: string, { confirms, run, warn }: Host): Promise<void> {
  if (!confirms) return
  try {
    await run([`--resume=${sessionId}`, ...LOAD_ONLY], { CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1' }, TIMEOUT_MS)
  } catch (error) {
    if (!messageOf(error).includes('No conversation found'))
      return warn(`Claude Code did not say whether it knows the session: ${messageOf(error)}`)
    throw new HandshakeError(
      'AGENT_FAILED',
      'Claude Code does not know the session that was written for it. Its format may have changed.',
      'Update Handshake.',
    )
  }
}
