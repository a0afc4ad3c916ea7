import { packageFile } from '@handshake/core/build'
import type { Environment } from '@handshake/core/environment'
import type { Home } from '@handshake/core/home'
import type { LedgerEntry } from '@handshake/hooks/install/ledger'
import { launchedHandshake } from '@handshake/hooks/launcher/launcher'
import { broken, type Finding, RUN_SETUP, warning } from './findings.ts'

/** Runs the launcher as a hook would, if anything that setup wrote depends on it. */
export function launcherFindings(home: Home, env: Environment, ledger: readonly LedgerEntry[]): Finding[] {
  if (!ledger.some(({ programs }) => programs.includes(home.launcher))) return []
  const launched = launchedHandshake(home, env)
  if (!launched) return [broken(`${home.launcher} cannot start Handshake, so no hook reaches it.`, RUN_SETUP)]
  return launched === packageFile() ? [] : [warning(`The hooks run another Handshake, in ${launched}.`, RUN_SETUP)]
}
