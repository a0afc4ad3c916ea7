import { basename, join } from 'node:path'
import { HandshakeError, messageOf } from '@handshake/core/errors'
import { v7 as timeOrderedId } from 'uuid'
import type { Draft, Host, RawCopy, Source, Writer } from '../agent.ts'
import { createFile } from '../native-files.ts'
import { toLines } from '../records.ts'
import { announce } from './picker.ts'
import { configuredProvider } from './provider.ts'
import { savedRollout, savedTitle } from './put-back.ts'
import {
  archiveFolder,
  codexHome,
  dayFolder,
  isArchived,
  localDay,
  localStamp,
  rolloutAt,
  rolloutsOf,
} from './rollout-files.ts'
import { appendTitle } from './titles.ts'
import { rolloutRecords } from './write-rollout.ts'

export const writer: Writer = {
  write,
  putBack,
  prepare,
}

async function write({ title, branch, history, onNamed }: Draft, host: Host): Promise<string> {
  const home = codexHome(host.env)
  const id = timeOrderedId()
  await onNamed?.(id)
  const startedAt = new Date()
  const records = rolloutRecords({ id, cwd: host.cwd, provider: configuredProvider(home), branch, startedAt }, history)
  const name = `rollout-${localStamp(startedAt)}-${id}.jsonl`
  createFile(join(dayFolder(home, localDay(startedAt)), name), [toLines(records)])
  await addToPicker(id, title, host)
  return id
}

async function putBack(copies: readonly RawCopy[], host: Host): Promise<void> {
  const home = codexHome(host.env)
  for (const copy of copies) {
    const rollout = rolloutAt(copy.source.path)
    if (!rollout) {
      const cause = `${copy.source.path} is not the name of a Codex rollout.`
      throw new HandshakeError('AGENT_FAILED', cause, 'Restore the session into another agent.')
    }
    const [survivor] = rolloutsOf(home, rollout.rewindId ?? rollout.threadId)
    if (survivor) continue
    // Codex looks for a thread that it has indexed only where it last saw it.
    const folder = isArchived(rollout.path) ? archiveFolder(home) : dayFolder(home, rollout.day)
    createFile(join(folder, basename(rollout.path, '.zst')), savedRollout(copy, home))
    if (copy !== copies[0]) continue
    await prepare(copy.source, host)
    await addToPicker(rollout.threadId, savedTitle(copy), host)
  }
}

async function prepare(source: Source, host: Host): Promise<void> {
  if (isArchived(source.path)) await host.run(['unarchive', source.nativeId])
}

async function addToPicker(id: string, title: string | undefined, host: Host): Promise<void> {
  try {
    if (title) appendTitle(codexHome(host.env), id, title)
  } catch (error) {
    host.warn(`Codex may list the session without its title: ${messageOf(error)}`)
  }
  await announce(id, title, host)
}
