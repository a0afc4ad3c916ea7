// How the daemon has the CLI start a lane for the page. A shell lies between them, so all else travels in files.
import { join } from 'node:path'

export const ERRAND_COMMAND = 'run-errand'
/** Names a private folder. */
export const ERRAND_VARIABLE = 'HANDSHAKE_ERRAND'

export interface Errand<Input> {
  input: Input
  /** The daemon's PATH, for what the shell's own lacks. */
  path: string
}

export function errandFiles(folder: string): { request: string; answer: string } {
  return { request: join(folder, 'request.json'), answer: join(folder, 'answer.json') }
}
