import type { Flavour } from '../opencode/flavour.ts'

export const KILO: Flavour = {
  name: 'kilo',
  label: 'Kilo CLI',
  version: '7.7.9',
  mayBeV2: false,
  defaultAgent: 'code',
  configFiles: ['kilo.json', 'kilo.jsonc', 'opencode.json', 'opencode.jsonc'],
  dotFolders: ['.kilocode', '.kilo'],
  grammar: {
    flags: '--cloud-fork --share',
    once: '--cloud-fork --worktree',
    other: 'console cloud roll-call profile remote daemon config worktree help',
  },
  // Otherwise the import of a user who is logged in uploads the session.
  commandVariables: { KILO_DISABLE_SESSION_INGEST: '1' },
  standaloneVariables: { KILO_NO_DAEMON: '1' },
}
