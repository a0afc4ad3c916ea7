import { dirname, isAbsolute, join, relative, sep } from 'node:path'
import type { Environment } from '@handshake/core/environment'
import type { Source, Transcripts } from './agent.ts'
import { despiteFailures } from './despite-failures.ts'
import { entriesOf, type Lister, reportingClosed } from './native-files.ts'

const SESSIONS_WITH_WATCHED_SUBAGENTS = 4

/** Where an agent keeps its sessions, one a file. */
export interface FileLayout {
  roots(env: Environment): string[]
  /** The folders below a root that hold transcripts. `*` is any one name, and '' the root itself. */
  places: string[]
  /** Goes by the path alone. */
  isTranscript(path: string): boolean
  sourceAt(path: string): Source | undefined
  /** The sessions that may have this id, the likeliest first. */
  candidates(env: Environment, nativeId: string): Source[]
  /** The folder in which a session's subagents appear. */
  subagentsOf?(session: Source): string
}

export function fileTranscripts(layout: FileLayout): Omit<Transcripts, 'pull' | 'strays'> {
  const { roots, sourceAt, subagentsOf } = layout
  return {
    list: (env) => reportingClosed((lister) => sourcesAmong(layout, transcriptFiles(layout, env, lister))),

    find(env, nativeId, path) {
      const known = path && isAbsolute(path) ? sourceAt(path) : undefined
      if (known?.nativeId === nativeId) return known
      return layout.candidates(env, nativeId).find((source) => source.nativeId === nativeId)
    },

    at(env, path) {
      const root = roots(env).find((each) => path.startsWith(each + sep)) ?? path
      return sourcesUnder(layout, path, root)
    },

    folders(env, recent) {
      const sessions = recent.filter(({ parent }) => !parent)
      const subagents = subagentsOf ? sessions.slice(0, SESSIONS_WITH_WATCHED_SUBAGENTS).map(subagentsOf) : []
      return [...new Set([...roots(env), ...sessions.map(({ path }) => dirname(path)), ...subagents])]
    },
  }
}

/** The sessions at a path, which is a transcript, a root, or a folder below that root. */
export function sourcesUnder(layout: FileLayout, path: string, root = path): Source[] {
  const places = namesOf(relative(root, path)).reduce(placesInside, layout.places.map(namesOf))
  return [...sourcesAmong(layout, layout.isTranscript(path) ? [path] : walk(layout, path, places, entriesOf))]
}

export function sourcesAmong({ sourceAt }: FileLayout, paths: Iterable<string>): Generator<Source> {
  return despiteFailures(paths, (path) => {
    const source = sourceAt(path)
    return source ? [source] : []
  })
}

export function transcriptFiles(layout: FileLayout, env: Environment, lister: Lister = entriesOf): Generator<string> {
  return despiteFailures(layout.roots(env), (root) => walk(layout, root, layout.places.map(namesOf), lister))
}

/** Lazy, and lists no folder that is not on the way to one of the places. */
function* walk(layout: FileLayout, folder: string, places: string[][], lister: Lister): Generator<string> {
  if (places.length === 0) return
  const holdsTranscripts = places.some((names) => names.length === 0)
  yield* despiteFailures(lister(folder), (entry) => {
    const path = join(folder, entry.name)
    if (holdsTranscripts && layout.isTranscript(path)) return [path]
    return entry.isFile() ? [] : walk(layout, path, placesInside(places, entry.name), lister)
  })
}

/** The rest of the way to each place that lies through a folder of this name. */
function placesInside(places: string[][], name: string): string[][] {
  return places.filter(([first]) => first === '*' || first === name).map((names) => names.slice(1))
}

function namesOf(path: string): string[] {
  return path.split(sep).filter(Boolean)
}
