import type { Environment } from '@handshake/core/environment'
import type { Home } from '@handshake/core/home'
import type { Command } from 'commander'
import type { Client } from './client.ts'
import type { Terminal } from './terminal/terminal.ts'

/** What every command works with. */
export interface Cli {
  env: Environment
  cwd: string
  home: Home
  terminal: Terminal
  /** The daemon, started or restarted first if need be. */
  connect(): Promise<Client>
  /** The same, sooner, for reads that never take long. */
  connectBriefly(): Promise<Client>
}

/** Adds one command to the program. */
export type Register = (program: Command, cli: Cli) => void
