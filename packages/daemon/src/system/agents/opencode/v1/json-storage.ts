// Before 1.2, OpenCode kept storage/session/<project>/<id>.json, storage/message/<session>/<id>.json and
// storage/part/<message>/<id>.json.
import { readFileSync, statSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { unlessMissing } from '@handshake/core/errors'
import { z } from 'zod'
import type { Source } from '../../agent.ts'
import { describeFile, MAX_LINE_BYTES } from '../../jsonl-file.ts'
import { entriesOf, type Lister } from '../../native-files.ts'
import { type Json, objectIn } from '../json.ts'
import { comparePlaces, outputFolder, type Place, type Rows } from './rows.ts'

const Created = z.object({ time: z.object({ created: z.number() }) })

export function isFileSource({ path }: Source): boolean {
  return path.endsWith('.json')
}

export function projectFolders(storage: string, lister: Lister = entriesOf): string[] {
  const sessions = join(storage, 'session')
  return lister(sessions).map(({ name }) => join(sessions, name))
}

export function idsIn(folder: string, lister: Lister = entriesOf): string[] {
  return lister(folder)
    .filter(({ name }) => name.endsWith('.json'))
    .map(({ name }) => basename(name, '.json'))
    .sort()
}

export function fileSource(path: string): Source | undefined {
  const file = describeFile(path)
  if (!file) return undefined
  const nativeId = basename(path, '.json')
  const storage = storageOf(path)
  const messages = join(storage, 'message', nativeId)
  const ids = idsIn(messages)
  const last = ids.at(-1) ?? ''
  const tail = [join(messages, `${last}.json`), ...partFiles(storage, last)].flatMap((each) => describeFile(each) ?? [])
  const parent = readObject(path)?.parentID
  return {
    nativeId,
    path,
    updatedAt: Math.max(file.updatedAt, ...tail.map(({ updatedAt }) => updatedAt)),
    stamp: [file.stamp, ids.length, tail.length, Math.max(0, ...tail.map(({ updatedAt }) => updatedAt))].join(),
    sideFolder: outputFolder(dirname(storage)),
    ...(typeof parent === 'string' && { parent: { nativeId: parent } }),
  }
}

/** The rows of the project that holds this session file. */
export function fileRows(path: string): Rows {
  const storage = storageOf(path)
  const info = (sessionId: string, id: string): Json | undefined =>
    readObject(join(storage, 'message', basename(sessionId), `${id}.json`))

  const ordered = new Map<string, Place[]>()
  function places(sessionId: string): Place[] {
    const found =
      ordered.get(sessionId) ??
      idsIn(join(storage, 'message', basename(sessionId)))
        .map((id) => ({ id, time: Created.safeParse(info(sessionId, id)).data?.time.created ?? 0 }))
        .sort(comparePlaces)
    ordered.set(sessionId, found)
    return found
  }

  return {
    session: (sessionId) => readObject(join(dirname(path), `${sessionId}.json`)),
    message(sessionID, id) {
      const found = info(sessionID, id)
      const parts = partFiles(storage, id)
        .map(readObject)
        .filter((part) => part !== undefined)
      return found && { info: { ...found, id, sessionID }, parts }
    },
    next: (sessionId, place) => places(sessionId).find((each) => !place || comparePlaces(each, place) > 0),
    previous: (sessionId, place) => places(sessionId).findLast((each) => comparePlaces(each, place) < 0),
    edits: () => ({ ids: [] }),
  }
}

function storageOf(sessionFile: string): string {
  return join(sessionFile, '..', '..', '..')
}

function partFiles(storage: string, messageId: string): string[] {
  const folder = join(storage, 'part', messageId)
  return messageId ? idsIn(folder).map((id) => join(folder, `${id}.json`)) : []
}

function readObject(path: string): Json | undefined {
  return unlessMissing(() => objectIn(statSync(path).size > MAX_LINE_BYTES ? '' : readFileSync(path, 'utf8')))
}
