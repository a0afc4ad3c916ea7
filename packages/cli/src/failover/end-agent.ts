import { recordedDaemon } from '@handshake/core/daemon-process'
import type { Home } from '@handshake/core/home'
import { family, signalAll, whenEnded } from '@handshake/core/process-tree'
import { isRunning } from '@handshake/core/processes'

const AGENT_GRACE = 3000
/** An interactive shell ignores SIGTERM, and the next agent should not wait long for one. */
const TOOL_GRACE = 500

/** Ends an agent and whatever it has started, since two agents must never edit one tree. */
export async function endAgent(pid: number, home: Home): Promise<void> {
  // Its MCP server may have been the one to start the daemon.
  const spared = recordedDaemon(home)?.pid
  const all = family(pid, spared)
  signalAll(all, 'SIGTERM')
  await whenEnded(all.slice(0, 1), AGENT_GRACE)
  await whenEnded(all, TOOL_GRACE)
  // Whatever is left may have started more in the meantime.
  const left = all.filter(isRunning).flatMap((each) => family(each.pid, spared))
  signalAll(left, 'SIGKILL')
  await whenEnded(left, AGENT_GRACE)
}
