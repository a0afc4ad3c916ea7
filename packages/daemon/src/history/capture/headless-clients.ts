import { allProcesses, commandLineOf, describe, directoryOf, isRunning, type Process } from '@handshake/core/processes'
import type { Agent, Hint } from '../../system/agents/agent.ts'

/**
 * A headless run may be only the client of a shared server, which sends the hooks and stays when the run has exited.
 * This gives a hook's hint back, but has such a run's turn end in `stopped`.
 */
export function followHeadlessClients(): (agent: Agent, hint: Hint, sender: Process | undefined) => Hint {
  /** By session, the client that began its turn. */
  const clients = new Map<string, Process>()

  function unclaimedClient({ runner }: Agent, server: Process, cwd: string | undefined): Process | undefined {
    const roleOf = (process: Process): string | undefined => runner.roleOf?.(commandLineOf(process).slice(1))
    if (!cwd || roleOf(server) !== 'server') return undefined
    const program = describe(server.pid)?.name
    const claimed = [...clients.values()].filter(isRunning).map(({ pid }) => pid)
    return allProcesses().find(
      (each) =>
        each.name === program && !claimed.includes(each.pid) && roleOf(each) === 'client' && directoryOf(each) === cwd,
    )
  }

  return (agent, hint, sender) => {
    if (!agent.runner.roleOf) return hint
    if (hint.event === 'response')
      return clients.delete(hint.nativeId) && hint.status === 'idle' ? { ...hint, status: 'stopped' } : hint
    const client =
      hint.event === 'start' && sender && !clients.has(hint.nativeId) && unclaimedClient(agent, sender, hint.cwd)
    if (client) clients.set(hint.nativeId, client)
    return hint
  }
}
