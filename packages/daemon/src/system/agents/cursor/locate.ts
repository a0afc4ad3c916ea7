import { existsSync } from 'node:fs'
import { dirname, join } from 'node:path'
import type { Environment } from '@handshake/core/environment'
import type { Source, Transcripts } from '../agent.ts'
import { type FileLayout, fileTranscripts, sourcesAmong, transcriptFiles } from '../file-layout.ts'
import { describeFile } from '../jsonl-file.ts'
import { entriesOf } from '../native-files.ts'
import { strayFiles } from '../stray-files.ts'
import { cursorFolder, placeOf } from './places.ts'
import { pull } from './pull.ts'

/** Results and the title may reach Cursor's stores after the transcript, so the sweep looks again at these ages. */
const LATER_LOOKS = [5000, 5 * 60_000]

const projectsFolder = (env: Environment): string => join(cursorFolder(env), 'projects')

const layout: FileLayout = {
  roots: (env) => [projectsFolder(env)],
  places: ['*/agent-transcripts', '*/agent-transcripts/*', '*/agent-transcripts/*/subagents'],
  isTranscript: (path) => placeOf(path) !== undefined,
  sourceAt,
  candidates(env, nativeId) {
    const named = [...transcriptFiles(layout, env)].filter((path) => placeOf(path)?.id === nativeId)
    return [...sourcesAmong(layout, named)].sort((a, b) => b.updatedAt - a.updatedAt)
  },
  subagentsOf: ({ path, nativeId }) => join(transcriptsFolder(path), nativeId, 'subagents'),
}

const files = fileTranscripts(layout)

export const transcripts: Transcripts = {
  ...files,
  // A new session is a new folder beside the others.
  folders: (env, recent) => [
    ...new Set([...files.folders(env, recent), ...recent.map(({ path }) => transcriptsFolder(path))]),
  ],
  pull,
  *strays(env, search) {
    for (const { name } of entriesOf(projectsFolder(env))) {
      const root = join(projectsFolder(env), name, 'agent-transcripts')
      yield* strayFiles(root, (path) => layout.isTranscript(join(root, path)), search)
    }
  },
}

function transcriptsFolder(path: string): string {
  return path.endsWith('/agent-transcripts') || path === dirname(path) ? path : transcriptsFolder(dirname(path))
}

function sourceAt(path: string): Source | undefined {
  const place = placeOf(path)
  // Some releases wrote both forms.
  if (!place || (path.endsWith('.txt') && existsSync(path.replace(/txt$/, 'jsonl')))) return undefined
  const file = describeFile(path)
  if (!file) return undefined
  const looks = LATER_LOOKS.filter((age) => Date.now() - file.updatedAt > age).length
  const parent = place.parent ? { nativeId: place.parent } : undefined
  return { ...file, stamp: `${file.stamp}:${looks}`, nativeId: place.id, parent }
}
