import { basename, isAbsolute, join, resolve } from 'node:path'
import { type Environment, expandPath } from '@handshake/core/environment'
import type { Source, Transcripts } from '../agent.ts'
import { type FileLayout, fileTranscripts, sourcesUnder, transcriptFiles } from '../file-layout.ts'
import { describeFile, openingOf, pullLines } from '../jsonl-file.ts'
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

const layout: FileLayout = {
  roots,
  places: ['', '*'],
  isTranscript: (path) => path.endsWith('.jsonl'),
  sourceAt,
  candidates: (env, nativeId) =>
    [...transcriptFiles(layout, env)]
      .filter((file) => (idInName(file) ?? nativeId) === nativeId)
      .flatMap((file) => sourceAt(file) ?? []),
}

export const transcripts: Transcripts = {
  ...fileTranscripts(layout),
  // Any folder may have been chosen for sessions.
  at: (_, path) => sourcesUnder(layout, path),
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

/** `pi --session PATH` keeps a session under any name, and then only its header has its id. */
function sourceAt(path: string): Source | undefined {
  const file = describeFile(path)
  const nativeId = file && (idInName(path) ?? idInHeader(path))
  return file && nativeId ? { ...file, nativeId } : undefined
}

function idInHeader(path: string): string | undefined {
  const [first] = parseRecords(openingOf(path, HEADER_BYTES) ?? Buffer.alloc(0))
  return Header.safeParse(first).data?.id
}
