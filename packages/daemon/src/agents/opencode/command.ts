import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import type { Host } from '../agent.ts'

/**
 * Runs an OpenCode command. Every command also starts an npm install under a lock in the state folder,
 * and a short one exits still holding it, which stalls OpenCode's next start for a minute. So the lock goes to a
 * throwaway folder, and the install is kept from fetching anything.
 */
export async function runCommand(host: Host, args: string[]): Promise<string> {
  const state = mkdtempSync(join(tmpdir(), 'handshake-'))
  try {
    return await host.run(args, { XDG_STATE_HOME: state, npm_config_offline: 'true' })
  } finally {
    rmSync(state, { recursive: true, force: true })
  }
}
