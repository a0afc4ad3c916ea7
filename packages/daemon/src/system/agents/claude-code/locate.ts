import { basename, dirname, isAbsolute, join, relative, sep } from 'node:path'
import { type Environment, folderFrom } from '@handshake/core/environment'
import { readStateFile } from '@handshake/core/files'
import type { Source, Transcripts } from '../agent.ts'
import { despiteFailures } from '../despite-failures.ts'
import { describeFile, openingOf, pullLines } from '../jsonl-file.ts'
import { entriesOf, type Lister, reportingClosed } from '../native-files.ts'
import { strayFiles } from '../stray-files.ts'

const MAX_FOLDER_NAME = 200
const OPENING_BYTES = 64 * 1024
const SESSIONS_WITH_WATCHED_SUBAGENTS = 4
/** `<project>/<session>/subagents/<group>/<run>/agent-<id>.jsonl` is the deepest transcript. */
const MAX_DEPTH = 5
const KNOWN_PATH = /^[^/]+\/(?:[^/]+\.jsonl|memory|[^/]+\/(?:subagents|tool-results))$/

export function projectsFolder(env: Environment): string {
  return join(folderFrom(env, 'CLAUDE_CONFIG_DIR', '.claude'), 'projects')
}

/** The folder in which Claude Code looks for a directory's sessions. The name cannot be decoded: `a_b` and `a.b` share one. */
export function projectFolder(env: Environment, cwd: string): string {
  const name = cwd.replace(/[^A-Za-z0-9]/g, '-')
  if (name.length <= MAX_FOLDER_NAME) return join(projectsFolder(env), name)
  const root = projectsFolder(env)
  const prefix = `${name.slice(0, MAX_FOLDER_NAME)}-`
  // The hash has changed between releases, so a folder that Claude Code made for this directory is the better guess.
  const made = entriesOf(root).filter(
    (entry) => entry.name.startsWith(prefix) && holdsSessionOf(join(root, entry.name), cwd),
  )
  const hash = cwd.split('').reduce((sum, unit) => (Math.imul(sum, 31) + unit.charCodeAt(0)) | 0, 0)
  const current = prefix + Math.abs(hash).toString(36)
  return join(root, (made.find((entry) => entry.name === current) ?? made[0])?.name ?? current)
}

function holdsSessionOf(folder: string, cwd: string): boolean {
  return entriesOf(folder)
    .filter((entry) => entry.isFile() && entry.name.endsWith('.jsonl'))
    .some(({ name }) => openingOf(join(folder, name), OPENING_BYTES)?.includes(`"cwd":${JSON.stringify(cwd)}`))
}

export const transcripts: Transcripts = {
  list: (env) => reportingClosed((lister) => sourcesUnder(projectsFolder(env), 0, lister)),

  find(env, nativeId, path) {
    const known = path && isAbsolute(path) ? sourceAt(path) : undefined
    if (known?.nativeId === nativeId) return known
    const root = projectsFolder(env)
    return entriesOf(root)
      .map(({ name }) => sourceAt(join(root, name, `${nativeId}.jsonl`)))
      .find((source) => source?.nativeId === nativeId)
  },

  at(env, path) {
    const root = projectsFolder(env)
    if (path.endsWith('.jsonl')) return [sourceAt(path) ?? []].flat()
    return [...sourcesUnder(path, path === root ? 0 : relative(root, path).split(sep).length)]
  },

  folders(env, recent) {
    const sessions = recent.filter(({ parent }) => !parent)
    const subagents = sessions
      .slice(0, SESSIONS_WITH_WATCHED_SUBAGENTS)
      .map(({ sideFolder = '' }) => join(sideFolder, 'subagents'))
    return [...new Set([projectsFolder(env), ...sessions.map(({ path }) => dirname(path)), ...subagents])]
  },

  pull: (source, cursor) => pullLines(source.path, cursor),
  strays: (env, search) => strayFiles(projectsFolder(env), (path) => KNOWN_PATH.test(path), search),
}

function* sourcesUnder(folder: string, depth: number, lister: Lister = entriesOf): Generator<Source> {
  if (depth === 3 && basename(folder) !== 'subagents') return
  yield* despiteFailures(lister(folder), (entry) => {
    const path = join(folder, entry.name)
    const source = entry.name.endsWith('.jsonl') && depth !== 0 && depth !== 2 ? sourceAt(path) : undefined
    if (source) return [source]
    return !entry.isFile() && depth < MAX_DEPTH ? sourcesUnder(path, depth + 1, lister) : []
  })
}

function sourceAt(path: string): Source | undefined {
  const file = path.endsWith('.jsonl') ? describeFile(path) : undefined
  if (!file) return undefined
  const name = basename(path, '.jsonl')
  const sessionFolder = /^(.*)\/subagents\/(?:[^/]+\/){0,2}[^/]+$/.exec(path)?.[1]
  if (!sessionFolder || /^[\da-f-]{36}$/.test(name))
    return { ...file, nativeId: name, sideFolder: join(dirname(path), name) }
  if (!name.startsWith('agent-')) return undefined

  const { toolUseId } = readStateFile(metaFileOf(path)) ?? {}
  const parent = { nativeId: basename(sessionFolder), callId: typeof toolUseId === 'string' ? toolUseId : undefined }
  return { ...file, nativeId: `${parent.nativeId}/${name}`, parent, sideFolder: sessionFolder }
}

export function metaFileOf(subagentTranscript: string): string {
  return subagentTranscript.replace(/\.jsonl$/, '.meta.json')
}
