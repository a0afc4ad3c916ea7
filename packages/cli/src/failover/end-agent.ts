import { recordedDaemon } from '@handshake/core/daemon-process'
import type { Home } from '@handshake/core/home'
import { family, signalAll, whenEnded } from '@handshake/core/process-tree'

const AGENT_GRACE = 3000
/** An interactive shell ignores SIGTERM, and the next agent should not wait long for one. */
const TOOL_GRACE = 500

/** Ends an agent and whatever it has started, since two agents must never edit one tree. */
export async function endAgent(pid: number, home: Home): Promise<void> {
  // Its MCP server may have been the one to start the daemon.
  const all = family(pid, recordedDaemon(home)?.pid)
  signalAll(all, 'SIGTERM')
  await whenEnded(all.slice(0, 1), AGENT_GRACE)
  await whenEnded(all, TOOL_GRACE)
  signalAll(all, 'SIGKILL')
  await whenEnded(all, AGENT_GRACE)
}
