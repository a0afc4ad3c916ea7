import type { StallCause } from '@handshake/daemon/model/stall'
import { broken, type Finding, type Saving } from './findings.ts'

const SYMPTOMS: Record<StallCause, string> = {
  failing: 'is in use but not being saved: its latest session keeps failing',
  records: 'is in use but not being saved: its new records are not understood',
  store: 'is in use but not being saved: it writes conversations where Handshake does not read',
  turns: 'is in use but not being saved: its hooks announce turns that never appear in its store',
  share: 'has its prompts and replies saved, but most records of its latest session are of new, unknown kinds',
  hooks: 'is in use but its hooks have stopped reporting, so it is only saved while the daemon runs',
}

export function stallFindings({ label, stall, testedVersions }: Saving, installed: string | null): Finding[] {
  if (!stall) return []
  const place = stall.place ? `, such as ${stall.place}` : ''
  const versions = `Installed: ${installed ?? 'unknown'}. Tested: ${testedVersions.join(' and ') || 'none'}.`
  const tested = installed !== null && testedVersions.includes(installed) ? undefined : testedVersions.at(-1)
  const update = tested ? `update Handshake, or go back to ${label} ${tested}` : 'update Handshake'
  const remedies: Record<StallCause, string> = {
    failing: 'Mend the cause below, then run `handshake sync`.',
    records: `To mend it, ${update}. The raw records are saved, and a newer Handshake reads them again.`,
    store: `To mend it, ${update}. A newer Handshake saves what ${label} still has by then.`,
    turns: `If you moved its folder, run \`handshake setup\` in the shell that you start it from. Otherwise ${update}.`,
    share: `If \`handshake show\` lacks anything, ${update}. The raw records are saved, and a newer Handshake reads them again.`,
    hooks: `Run \`handshake setup\` and restart ${label}. If this comes back, ${update}.`,
  }
  return [broken(`${label} ${SYMPTOMS[stall.cause]}${place}. ${versions}`, remedies[stall.cause])]
}
