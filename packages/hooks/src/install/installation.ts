import type { Environment } from '@handshake/core/environment'

/** Says what Handshake adds to one agent. It only describes: `setup`, `uninstall` and `doctor` act on the result. */
export type Installer = (context: InstallContext) => Installation

export interface InstallContext {
  env: Environment
  /** The argv that runs Handshake, with the Node binary pinned. */
  handshake: readonly string[]
}

export interface Installation {
  /** The agent's settings folder. Like its program on PATH, it shows that the agent is installed. */
  folder: string
  additions: Addition[]
}

export type Addition = never
