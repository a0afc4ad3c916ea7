import { existsSync } from 'node:fs'
import { basename, join } from 'node:path'
import { HandshakeError, messageOf } from '@handshake/core/errors'
import type { Host, Writer } from '../agent.ts'
import { createFile } from '../native-files.ts'
import { withTemporaryFolder } from '../temporary-folder.ts'
import { runCommand } from './command.ts'
import { databases, dataFolder, findInDatabases } from './locate.ts'
import { pull } from './pull.ts'
import { reassemble } from './reassemble.ts'
import { compose, type SessionFile } from './v1/compose.ts'
import { isFileSource } from './v1/json-storage.ts'
import { preferences } from './v1/preferences.ts'

export const writer: Writer = {
  async write(draft, host) {
    const session = compose(draft, await preferences(host), host.cwd, Date.now())
    draft.onNamed?.(session.info.id)
    await importAll([session], host)
    return session.info.id
  },

  async putBack(copies, host) {
    // Importing a session that exists would move it to this directory.
    const missing = copies.filter(({ source }) => !findInDatabases(host.env, source.nativeId))
    await importAll(missing.map(reassemble), host)
    for (const copy of missing) {
      for (const { name, content } of copy.files()) {
        createFile(join(dataFolder(host.env), 'tool-output', basename(name)), [content])
      }
    }
  },

  // Releases with a database neither read the older JSON files nor, any longer, migrate them.
  async prepare(source, host) {
    if (!isFileSource(source) || !databases(host.env).some(existsSync)) return
    const batches: Buffer[] = []
    for await (const { lines } of pull(source, undefined)) batches.push(lines)
    await importAll([reassemble({ source, batches: () => batches, files: () => [] })], host)
  },

  resumeArguments: (nativeId) => ['--session', nativeId],
  startArguments: (prompt) => [`--prompt=${prompt}`],
}

/** `opencode import` is not atomic, so after a failure whatever it created is deleted again. */
async function importAll(sessions: readonly SessionFile[], host: Host): Promise<void> {
  try {
    for (const session of sessions) await withTemporaryFolder((folder) => importOne(session, folder, host))
  } catch (error) {
    for (const { info } of sessions) await discard(info.id, host)
    throw error
  }
}

async function importOne(session: SessionFile, folder: string, host: Host): Promise<void> {
  const file = join(folder, 'session.json')
  createFile(file, serialise(session))
  const printed = await runCommand(host, ['import', '--pure', file])
  // It reports some failures with exit status 0.
  if (printed.includes(`Imported session: ${session.info.id}`)) return
  throw new HandshakeError('AGENT_FAILED', 'OpenCode did not import the session.', 'Update OpenCode and try again.')
}

function* serialise({ info, messages }: SessionFile): Generator<Buffer> {
  yield Buffer.from(`{"info":${JSON.stringify(info)},"messages":[`)
  for (const [index, message] of messages.entries()) yield Buffer.from(`${index ? ',' : ''}${JSON.stringify(message)}`)
  yield Buffer.from(']}')
}

async function discard(id: string, host: Host): Promise<void> {
  try {
    if (findInDatabases(host.env, id)) await runCommand(host, ['session', 'delete', '--pure', id])
  } catch (error) {
    host.warn(`A partial session is left (${messageOf(error)}). Remove it with: opencode session delete ${id}`)
  }
}
