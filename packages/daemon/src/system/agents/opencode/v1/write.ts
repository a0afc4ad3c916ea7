import { messageOf } from '@handshake/core/errors'
import type { Draft, Host } from '../../agent.ts'
import { runCommand } from '../command.ts'
import type { Flavour } from '../flavour.ts'
import { findInDatabases } from '../locate.ts'
import type { SavedSession } from '../reassemble.ts'
import { notImported, runImport, type SessionFile } from '../session-file.ts'
import { compose } from './compose.ts'
import { preferences } from './preferences.ts'
import type { Whole } from './rows.ts'
import { SessionInfo } from './schema.ts'

export function has(flavour: Flavour, { env }: Host, nativeId: string): boolean {
  return findInDatabases(flavour, env, nativeId) !== undefined
}

export async function write(flavour: Flavour, draft: Draft, host: Host): Promise<string> {
  const session = compose(flavour, draft, await preferences(flavour, host), host.cwd, Date.now())
  await draft.onNamed?.(session.info.id)
  await importAll(flavour, [session], host)
  return session.info.id
}

export function putBack(flavour: Flavour, sessions: readonly SavedSession[], host: Host): Promise<void> {
  return importAll(flavour, sessions.map(fileOf), host)
}

function fileOf({ source, info: { session: info }, messages, revert }: SavedSession): SessionFile<Whole> {
  // It is not archived again, so that OpenCode lists it.
  const time = {
    created: SessionInfo.safeParse(info).data?.time.created ?? source.updatedAt,
    updated: source.updatedAt,
  }
  return {
    info: { slug: source.nativeId, ...info, id: source.nativeId, revert, time },
    messages: [...messages.values()].flatMap((each) =>
      each.type === 'message' ? { info: each.info, parts: each.parts } : [],
    ),
  }
}

/** `opencode import` is not atomic, so after a failure whatever it created is deleted again. */
async function importAll(flavour: Flavour, sessions: readonly SessionFile<Whole>[], host: Host): Promise<void> {
  try {
    for (const session of sessions) {
      const printed = await runImport(flavour, ['import', '--pure'], session, host)
      // It reports some failures with exit status 0.
      if (!printed.includes(`Imported session: ${session.info.id}`)) throw notImported(flavour)
    }
  } catch (error) {
    for (const { info } of sessions) await discard(flavour, info.id, host)
    throw error
  }
}

async function discard(flavour: Flavour, id: string, host: Host): Promise<void> {
  try {
    if (has(flavour, host, id)) await runCommand(flavour, host, ['session', 'delete', '--pure', id])
  } catch (error) {
    host.warn(`A partial session is left (${messageOf(error)}). Remove it with: ${flavour.name} session delete ${id}`)
  }
}
