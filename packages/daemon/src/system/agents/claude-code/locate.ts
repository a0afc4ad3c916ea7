import { basename, dirname, join } from 'node:path'
import { type Environment, folderFrom } from '@handshake/core/environment'
import type { Source, Transcripts } from '../agent.ts'
import { type FileLayout, fileTranscripts } from '../file-layout.ts'
import { describeFile, openingOf, pullLines } from '../jsonl-file.ts'
import { entriesOf } from '../native-files.ts'
import { strayFiles } from '../stray-files.ts'
import { subagentAt } from '../subagent-files.ts'

const MAX_FOLDER_NAME = 200
const OPENING_BYTES = 64 * 1024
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

const layout: FileLayout = {
  roots: (env) => [projectsFolder(env)],
  // `<project>/<session>/subagents/<group>/<run>/agent-<id>.jsonl` is the deepest transcript.
  places: ['*', '*/*/subagents', '*/*/subagents/*', '*/*/subagents/*/*'],
  isTranscript: (path) => path.endsWith('.jsonl'),
  sourceAt,
  candidates(env, nativeId) {
    const root = projectsFolder(env)
    return entriesOf(root).flatMap(({ name }) => sourceAt(join(root, name, `${nativeId}.jsonl`)) ?? [])
  },
  subagentsOf: ({ sideFolder = '' }) => join(sideFolder, 'subagents'),
}

export const transcripts: Transcripts = {
  ...fileTranscripts(layout),
  pull: (source, cursor) => pullLines(source.path, cursor),
  strays: (env, search) => strayFiles(projectsFolder(env), (path) => KNOWN_PATH.test(path), search),
}

function sourceAt(path: string): Source | undefined {
  const file = path.endsWith('.jsonl') ? describeFile(path) : undefined
  if (!file) return undefined
  const name = basename(path, '.jsonl')
  const sessionFolder = /^(.*)\/subagents\/(?:[^/]+\/){0,2}[^/]+$/.exec(path)?.[1]
  if (!sessionFolder || /^[\da-f-]{36}$/.test(name))
    return { ...file, nativeId: name, sideFolder: join(dirname(path), name) }
  const subagent = subagentAt(path, basename(sessionFolder))
  return subagent && { ...file, ...subagent, sideFolder: sessionFolder }
}
