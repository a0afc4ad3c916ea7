import { existsSync } from 'node:fs'
import { basename, dirname, isAbsolute, join, relative, sep } from 'node:path'
import type { Source, Transcripts } from '../agent.ts'
import { despiteFailures } from '../despite-failures.ts'
import { describeFile, openingOf } from '../jsonl-file.ts'
import { entriesOf, type Lister, reportingClosed } from '../native-files.ts'
import { strayFiles } from '../stray-files.ts'
import { projectsFolder } from './projects.ts'
import { pull } from './pull.ts'

const HEADER_BYTES = 1024
const SESSIONS_WITH_WATCHED_SUBAGENTS = 4
const SESSION_FILE = /\/chats\/(?:session-[^/]+|([^/]+)\/[^/]+)\.jsonl?$/
const ID_IN_NAME = /(?:\/|-(?=\w{8}\.))(?!session-)(\w[\w-]*)\.jsonl$/
/** Sessions lie in `<project>/chats/`, and subagents in `<project>/chats/<parent>/`. */
const CHATS_DEPTH = 2
const TRANSCRIPT = /^[^/]+\/chats\/(?:session-[^/]+|[^/]+\/[^/]+)\.jsonl?$/
/** Saved and checkpointed chats hold conversations too, but are no sessions. */
const HOUSEKEEPING = /^(?:bin|[^/]+\/(?:checkpoint[^/]*|logs(?:\.json)?|memory|tool-outputs))$/

export const transcripts: Transcripts = {
  list: (env) => reportingClosed((lister) => sourcesAmong(filesUnder(projectsFolder(env), 0, lister))),

  find(env, nativeId, path) {
    const known = path && isAbsolute(path) ? sourceAt(path) : undefined
    if (known?.nativeId === nativeId) return known
    const named = [...filesUnder(projectsFolder(env), 0)].filter((file) => basename(file).includes(shortId(nativeId)))
    return [...sourcesAmong(named)]
      .filter((source) => source.nativeId === nativeId)
      .sort((a, b) => b.updatedAt - a.updatedAt)[0]
  },

  at(env, path) {
    const root = projectsFolder(env)
    const depth = path === root ? 0 : relative(root, path).split(sep).length
    return [...sourcesAmong(SESSION_FILE.test(path) ? [path] : filesUnder(path, depth))]
  },

  folders(env, recent) {
    const sessions = recent.filter(({ parent }) => !parent)
    const subagents = sessions
      .slice(0, SESSIONS_WITH_WATCHED_SUBAGENTS)
      .map(({ path, nativeId }) => join(dirname(path), nativeId))
    return [...new Set([projectsFolder(env), ...sessions.map(({ path }) => dirname(path)), ...subagents])]
  },

  pull,
  strays: (env, search) =>
    strayFiles(projectsFolder(env), (path) => TRANSCRIPT.test(path) || HOUSEKEEPING.test(path), search),
}

/** As much of a session's id as its file name holds. */
export function shortId(nativeId: string): string {
  return nativeId.slice(0, 8)
}

function* filesUnder(folder: string, depth: number, lister: Lister = entriesOf): Generator<string> {
  if (depth === CHATS_DEPTH && basename(folder) !== 'chats') return
  for (const entry of lister(folder)) {
    const path = join(folder, entry.name)
    if (depth >= CHATS_DEPTH && SESSION_FILE.test(path)) yield path
    else if (!entry.isFile() && depth <= CHATS_DEPTH) yield* filesUnder(path, depth + 1, lister)
  }
}

function sourcesAmong(paths: Iterable<string>): Generator<Source> {
  return despiteFailures(paths, (path) => [sourceAt(path) ?? []].flat())
}

function sourceAt(path: string): Source | undefined {
  const match = SESSION_FILE.exec(path)
  // Resuming an older `.json` session copies it into a log, and leaves the document behind.
  if (!match || (path.endsWith('.json') && existsSync(`${path}l`))) return undefined
  const file = describeFile(path)
  const nativeId = file && idIn(path)
  if (!nativeId) return undefined
  const [, parent] = match
  return { ...file, nativeId, parent: parent ? { nativeId: parent } : undefined }
}

function idIn(path: string): string | undefined {
  const opening = openingOf(path, HEADER_BYTES) ?? Buffer.alloc(0)
  // A header that is damaged, rather than still being written, leaves only what the log's name holds of the id.
  const isOver = opening.includes('\n') || opening.length === HEADER_BYTES
  return (
    /"sessionId":\s*"(\w[\w-]*)"/.exec(opening.toString())?.[1] ?? (isOver ? ID_IN_NAME.exec(path)?.[1] : undefined)
  )
}
