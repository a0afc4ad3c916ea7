import { existsSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import type { Source, Transcripts } from '../agent.ts'
import { type FileLayout, fileTranscripts, sourcesAmong, transcriptFiles } from '../file-layout.ts'
import { describeFile, openingOf } from '../jsonl-file.ts'
import { strayFiles } from '../stray-files.ts'
import { directoryOf, isHashed, projectsFolders } from './projects.ts'
import { pull } from './pull.ts'

const HEADER_BYTES = 1024
const SESSION_FILE = /\/chats\/(?:session-[^/]+|([^/]+)\/[^/]+)\.jsonl?$/
const ID_IN_NAME = /(?:\/|-(?=\w{8}\.))(?!session-)(\w[\w-]*)\.jsonl$/
const TRANSCRIPT = /^[^/]+\/chats\/(?:session-[^/]+|[^/]+\/[^/]+)\.jsonl?$/
/** Saved and checkpointed chats hold conversations too, but are no sessions. */
const HOUSEKEEPING = /^(?:bin|[^/]+\/(?:checkpoint[^/]*|logs(?:\.json)?|memory|tool-outputs))$/

const layout: FileLayout = {
  roots: projectsFolders,
  // Sessions lie in `<project>/chats/`, and subagents in `<project>/chats/<parent>/`.
  places: ['*/chats', '*/chats/*'],
  isTranscript: (path) => SESSION_FILE.test(path),
  sourceAt,
  candidates(env, nativeId) {
    const named = [...transcriptFiles(layout, env)].filter((file) => basename(file).includes(shortId(nativeId)))
    return [...sourcesAmong(layout, named)].sort((a, b) => b.updatedAt - a.updatedAt)
  },
  subagentsOf: ({ path, nativeId }) => join(dirname(path), nativeId),
}

export const transcripts: Transcripts = {
  ...fileTranscripts(layout),
  pull,
  *strays(env, search) {
    for (const root of projectsFolders(env))
      yield* strayFiles(root, (path) => TRANSCRIPT.test(path) || HOUSEKEEPING.test(path), search)
  },
  // An id that the user chose may well share its beginning with others.
  shortId: (nativeId) => (/^[\da-f]{8}(-|$)/.test(nativeId) ? shortId(nativeId) : undefined),
}

/** As much of a session's id as its file name holds. */
export function shortId(nativeId: string): string {
  return nativeId.slice(0, 8)
}

function sourceAt(path: string): Source | undefined {
  const match = SESSION_FILE.exec(path)
  // Resuming an older `.json` session copies it into a log, and leaves the document behind.
  if (!match || (path.endsWith('.json') && existsSync(`${path}l`))) return undefined
  const file = describeFile(path)
  const nativeId = file && idIn(path)
  if (!nativeId) return undefined
  const [, parent] = match
  const directory = isHashed(path) ? directoryOf(path.slice(0, match.index)) : undefined
  return {
    ...file,
    stamp: `${file.stamp}${directory ?? ''}`,
    nativeId,
    parent: parent ? { nativeId: parent } : undefined,
  }
}

function idIn(path: string): string | undefined {
  const opening = openingOf(path, HEADER_BYTES) ?? Buffer.alloc(0)
  // A header that is damaged, rather than still being written, leaves only what the log's name holds of the id.
  const isOver = opening.includes('\n') || opening.length === HEADER_BYTES
  return (
    /"sessionId":\s*"(\w[\w-]*)"/.exec(opening.toString())?.[1] ?? (isOver ? ID_IN_NAME.exec(path)?.[1] : undefined)
  )
}
