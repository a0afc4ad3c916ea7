import type { Client } from '../client.ts'
import { cleanLine } from './clean.ts'
import type { Terminal } from './terminal.ts'

/** One line about the agents that are in use but not being saved, if the daemon's last answer named any. */
export function stallLine(client: Pick<Client, 'warning'>): string | undefined {
  const warning = client.warning()
  return warning && `${cleanLine(warning)} Run \`handshake doctor\`.`
}

export function noteStalls(terminal: Terminal, client: Pick<Client, 'warning'>): void {
  const line = stallLine(client)
  if (line) terminal.note(`${terminal.paint('yellow', 'warning:')} ${line}`)
}
