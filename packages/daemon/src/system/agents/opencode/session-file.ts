import { join } from 'node:path'
import { HandshakeError } from '@handshake/core/errors'
import type { Host } from '../agent.ts'
import { createFile } from '../native-files.ts'
import { withTemporaryFolder } from '../temporary-folder.ts'
import { runCommand } from './command.ts'
import type { Flavour } from './flavour.ts'
import type { Json } from './json.ts'

/** What OpenCode imports. */
export interface SessionFile<Message> {
  info: Json & { id: string }
  messages: Message[]
}

/** Runs a command that takes a session's file as its last argument, and gives what it printed. */
export function runImport(
  flavour: Flavour,
  command: string[],
  session: SessionFile<unknown>,
  host: Host,
): Promise<string> {
  return withTemporaryFolder((folder) => {
    const file = join(folder, 'session.json')
    createFile(file, serialise(session))
    return runCommand(flavour, host, [...command, file])
  })
}

export function notImported({ label }: Flavour): HandshakeError {
  return new HandshakeError('AGENT_FAILED', `${label} did not import the session.`, `Update ${label} and try again.`)
}

function* serialise({ info, messages }: SessionFile<unknown>): Generator<Buffer> {
  yield Buffer.from(`{"info":${JSON.stringify(info)},"messages":[`)
  for (const [index, message] of messages.entries()) yield Buffer.from(`${index ? ',' : ''}${JSON.stringify(message)}`)
  yield Buffer.from(']}')
}
