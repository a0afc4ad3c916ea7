import type { Host } from '../agent.ts'
import { withTemporaryFolder } from '../temporary-folder.ts'
import type { Flavour } from './flavour.ts'

/**
 * Runs an OpenCode command. Every command of 1.x but `--version` also starts an npm install under a lock in the state folder,
 * and a short one exits still holding it, which stalls OpenCode's next start for a minute. So the lock goes to a
 * throwaway folder, and the install is kept from fetching anything.
 */
export function runCommand({ commandVariables }: Flavour, host: Host, args: string[]): Promise<string> {
  return withTemporaryFolder((state) =>
    host.run(args, { ...commandVariables, XDG_STATE_HOME: state, npm_config_offline: 'true' }),
  )
}
