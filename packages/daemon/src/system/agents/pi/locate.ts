import { basename, dirname, isAbsolute, join, resolve } from 'node:path'
import { type Environment, expandPath } from '@handshake/core/environment'
import type { Source, Transcripts } from '../agent.ts'
import { despiteFailures } from '../despite-failures.ts'
import { describeFile, openingOf, pullLines } from '../jsonl-file.ts'
import { entriesOf, type Lister, reportingClosed } from '../native-files.ts'
import { parseRecords } from '../records.ts'
import { strayFiles } from '../stray-files.ts'
import { Header } from './schema.ts'
import { agentFolder, settingsOf } from './settings.ts'

const HEADER_BYTES = 16 * 1024

/** The folder in which Pi looks for a directory's sessions. */
export function sessionFolder(env: Environment, cwd: string): string {
  const chosen = chosenFolder(env, cwd)
  if (chosen) return resolve(cwd, chosen)
  return join(defaultRoot(env), `--${cwd.replace(/^\//, '').replace(/[/\\:]/g, '-')}--`)
}

export function fileName(nativeId: string, timestamp: string): string {
  return `${timestamp.replace(/[:.]/g, '-')}_${nativeId}.jsonl`
}

export function idInName(path: string): string | undefined {
  return /^\d{4}-[\dT-]+Z_(.+)\.jsonl$/.exec(basename(path))?.[1]
}

export const transcripts: Transcripts = {
  list: (env) => reportingClosed((lister) => despiteFailures(sessionFiles(env, lister), sourcesAt)),

  find(env, nativeId, path) {
    const [known] = path && isAbsolute(path) ? sourcesAt(path) : []
    if (known?.nativeId === nativeId) return known
    return [...sessionFiles(env)]
      .filter((file) => (idInName(file) ?? nativeId) === nativeId)
      .flatMap(sourcesAt)
      .find((source) => source.nativeId === nativeId)
  },

  at: (_, path) => (path.endsWith('.jsonl') ? [path] : [...filesUnder(path, 1)]).flatMap(sourcesAt),
  folders: (env, recent) => [...new Set([...roots(env), ...recent.map(({ path }) => dirname(path))])],
  pull: (source, cursor) => pullLines(source.path, cursor),
  // A folder that the user chose may hold anything.
  strays: (env, search) =>
    strayFiles(defaultRoot(env), (path) => path.split('/').length <= 2 && idInName(path) !== undefined, search),
}

function defaultRoot(env: Environment): string {
  return join(agentFolder(env), 'sessions')
}

/** The one folder that a user has chosen for all sessions. A relative one lies in each project. */
function chosenFolder(env: Environment, cwd?: string): string | undefined {
  const folder = env.PI_CODING_AGENT_SESSION_DIR || settingsOf(env, cwd).sessionDir
  return folder?.startsWith('~') ? expandPath(folder, env) : folder
}

function roots(env: Environment): string[] {
  const chosen = chosenFolder(env)
  return [...new Set([defaultRoot(env), ...(chosen && isAbsolute(chosen) ? [resolve(chosen)] : [])])]
}

function* sessionFiles(env: Environment, lister?: Lister): Generator<string> {
  for (const root of roots(env)) yield* filesUnder(root, 1, lister)
}

function* filesUnder(folder: string, depth: number, lister: Lister = entriesOf): Generator<string> {
  for (const entry of lister(folder)) {
    const path = join(folder, entry.name)
    if (entry.name.endsWith('.jsonl')) yield path
    else if (depth > 0 && !entry.isFile()) yield* filesUnder(path, depth - 1, lister)
  }
}

/** `pi --session PATH` keeps a session under any name, and then only its header has its id. */
function sourcesAt(path: string): Source[] {
  const file = describeFile(path)
  const nativeId = file && (idInName(path) ?? idInHeader(path))
  return file && nativeId ? [{ ...file, nativeId }] : []
}

function idInHeader(path: string): string | undefined {
  const [first] = parseRecords(openingOf(path, HEADER_BYTES) ?? Buffer.alloc(0))
  return Header.safeParse(first).data?.id
}
