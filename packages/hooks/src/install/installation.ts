import type { Environment } from '@handshake/core/environment'

/** Says what Handshake adds to one agent. It only describes: `setup`, `uninstall` and `doctor` act on the result. */
export type Installer = (context: InstallContext) => Installation

export interface InstallContext {
  env: Environment
  /** The argv that hands a payload on stdin to Handshake as this agent's, with the Node binary and the home pinned. */
  hook: readonly string[]
}

export interface Installation {
  /** The agent's settings folder. Like its program on PATH, it shows that the agent is installed. */
  folder: string
  additions: Addition[]
  /** What may surprise the user once the additions are in place. */
  notes?: string[]
  approval?: Approval
}

/** One thing added to one file. Plain JSON, because it is recorded for `uninstall`. Each kind has an `Editor`. */
export type Addition = CommandHooks | OwnFile

/** Hooks in a JSON file, laid out as `hooks.<event>[].hooks[]`. */
export interface CommandHooks {
  kind: 'command-hooks'
  path: string
  argv: readonly string[]
  /** For each event, the fields that its handler has beside `type` and `command`. */
  events: Record<string, Record<string, boolean | number | string>>
  /** What the agent puts up with beyond plain JSON. */
  tolerates: ('bom' | 'comments')[]
  /** The top-level setting with which a user turns all hooks off. */
  offSwitch?: string
}

/** A whole file of Handshake's, such as a plugin. Its content holds `OWN_FILE_MARK`. */
export interface OwnFile {
  kind: 'own-file'
  path: string
  /** What the file is, in a word or two. */
  purpose: string
  content: string
}

/** Tells Handshake's files from a user's file of the same name. */
export const OWN_FILE_MARK = 'Written by handshake setup'

/** An agent's own review of hooks, which only the user may pass. */
export interface Approval {
  /** What the user has to do. */
  step: string
  /** Asks the agent. Rejects when the agent does not say. */
  isGranted(executable: string): Promise<boolean>
}
